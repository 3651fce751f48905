#include "frontend/lower/assembly_runs.h"

#include "frontend/syntax/literals.h"

#include <algorithm>
#include <map>

namespace brisk::c {

namespace {

bool isAmong(const AssemblyLine& line, std::string_view mnemonics) {
  return line.mnemonic.size() == 3 && mnemonics.contains(line.mnemonic);
}

bool isBranch(const AssemblyLine& line) { return isAmong(line, "bcc bcs beq bmi bne bpl bvc bvs"); }
bool isJump(const AssemblyLine& line) { return isAmong(line, "jmp bra"); }
bool isReturn(const AssemblyLine& line) { return isAmong(line, "rts rti"); }

std::vector<const Label*> wordsOf(const AssemblyLine& line) {
  std::vector<const Label*> words;
  for (const AssemblyLine::Piece& piece : line.operand)
    if (const auto* word = std::get_if<const Label*>(&piece))
      words.push_back(*word);
  return words;
}

/// The label that the line may jump to, if that is its whole operand.
const Label* targetOf(const AssemblyLine& line) {
  const auto isSignificant = [](const AssemblyLine::Piece& piece) {
    const auto* text = std::get_if<std::string>(&piece);
    return text == nullptr || text->find_first_not_of(" \t") != std::string::npos;
  };
  const std::vector<const Label*> words = wordsOf(line);
  const bool jumps =
      isBranch(line) || isJump(line) || isAmong(line, "jcc jcs jeq jmi jne jpl jvc jvs");
  return jumps && words.size() == 1 && words[0]->isDefined &&
                 std::ranges::count_if(line.operand, isSignificant) == 1
             ? words[0]
             : nullptr;
}

struct RegisterUse {
  RegisterByte byte;
  std::string_view name, overwrittenBy, usedBy;
};

constexpr auto registerUses = std::to_array<RegisterUse>({
    {InA, "a", "lda pla txa tya",
     "adc and asl bit cmp dec eor inc lsr ora pha rol ror sbc sta tax tay"},
    {InX, "x", "ldx plx tax tsx", "cpx dex inx phx stx txa txs"},
    {InY, "y", "ldy ply tay", "cpy dey iny phy sty tya"},
    {InSreg, "sreg"},
    {InSregHigh, "sreg"},
});

/// What is not known to leave a register alone may read and write it. That includes a branch, which
/// may take the old value past a load.
void noteRegisters(const AssemblyLine& line, RunEffects& effects) {
  bool isKnown = isAmong(line, "clc cld cli clv nop php plp sec sed sei stz");
  RegisterSet used;
  RegisterSet overwritten;
  const std::vector<const Label*> words = wordsOf(line);
  for (const RegisterUse& use : registerUses) {
    overwritten[use.byte] = isAmong(line, use.overwrittenBy);
    isKnown |= overwritten[use.byte] || isAmong(line, use.usedBy);
    used[use.byte] =
        isAmong(line, use.usedBy) || std::ranges::any_of(words, [&](const Label* word) {
          return lowerCase(word->name) == use.name;
        });
  }
  if (!isKnown)
    used.set();
  effects.reads |= used & ~effects.writes;
  effects.writes |= used | overwritten;
}

std::size_t positionOf(Run run, const Label* label) {
  return std::ranges::find(run, RunPart(label)) - run.begin();
}

std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text)
    result.append(letter == '%' ? 2 : 1, letter);
  return result;
}

/// All labels are ca65's cheap local ones, since another kind would end the scope of those around.
std::string labelText(std::string_view stem, std::size_t number) {
  return fmt::format("@{}{}_%=", stem, number);
}

std::string pieceText(const AssemblyLine::Piece& piece, Run run, const RunNames& names) {
  if (const auto* text = std::get_if<std::string>(&piece))
    return escaped(*text);
  if (const auto* symbol = std::get_if<const Symbol*>(&piece))
    return names.global(**symbol);
  if (const auto* offset = std::get_if<FrameOffset>(&piece))
    return fmt::format("${:02X}", names.frameOffset(*offset->local));
  const Label* word = std::get<const Label*>(piece);
  if (word->isDefined)
    return labelText("label", positionOf(run, word));
  return word->global != nullptr ? names.global(*word->global) : word->name;
}

std::string lineText(const AssemblyLine& line, Run run, const RunEffects& effects,
                     const RunNames& names) {
  const auto exit = std::ranges::find(effects.exits, targetOf(line));
  if (exit != effects.exits.end()) {
    // The stub may be further away than the label was.
    const std::string far = isBranch(line) ? "j" + line.mnemonic.substr(1) : line.mnemonic;
    return fmt::format("{} {}\n", isJump(line) ? "jmp" : far,
                       labelText("exit", exit - effects.exits.begin() + 1));
  }
  std::string text = line.mnemonic;
  for (const AssemblyLine::Piece& piece : line.operand)
    text += pieceText(piece, run, names);
  return text + "\n";
}

/// Each notes its number and keeps the registers.
std::string exitStubs(std::size_t count, const std::string& exitByte) {
  const std::string end = labelText("exit", 0);
  std::string text = "pha\nlda #0\n";
  for (std::size_t number = 1; number <= count; ++number)
    text += fmt::format("jmp {}\n{}:\npha\nlda #{}\n", end, labelText("exit", number), number);
  return text + fmt::format("{}:\nsta {}\npla\n", end, exitByte);
}

} // namespace

std::vector<Run> splitAtEntries(Run whole) {
  std::vector<Run> runs;
  for (std::vector<Run> pending{whole}; !pending.empty();) {
    const Run run = pending.back();
    pending.pop_back();
    std::map<const Label*, unsigned> uses;
    for (const RunPart& part : run)
      if (const auto* line = std::get_if<const AssemblyLine*>(&part))
        for (const Label* word : wordsOf(**line))
          ++uses[word];
    const auto entry = std::find_if(run.begin() + 1, run.end(), [&](const RunPart& part) {
      const auto* label = std::get_if<const Label*>(&part);
      return label != nullptr && uses[*label] != (*label)->useCount;
    });
    if (entry == run.end())
      runs.push_back(run);
    else
      pending.insert(pending.end(), {Run(entry, run.end()), Run(run.begin(), entry)});
  }
  return runs;
}

RunEffects effectsOf(Run run) {
  RunEffects effects;
  for (const RunPart& part : run) {
    effects.fallsThrough = true;
    if (std::holds_alternative<const Label*>(part))
      continue;
    const AssemblyLine& line = *std::get<const AssemblyLine*>(part);
    const Label* target = targetOf(line);
    noteRegisters(line, effects);
    effects.fallsThrough = !isJump(line) && !isReturn(line);
    effects.mayReturn |= !effects.fallsThrough && target == nullptr;
    for (const Label* word : wordsOf(line)) {
      if (!word->isDefined || positionOf(run, word) != run.size())
        continue;
      if (word != target)
        effects.unreachableLabel = word;
      else if (!std::ranges::contains(effects.exits, word))
        effects.exits.push_back(word);
    }
  }
  return effects;
}

std::string textOf(Run run, const RunEffects& effects, const RunNames& names) {
  std::string text;
  for (std::size_t index = 0; index < run.size(); ++index) {
    if (const auto* line = std::get_if<const AssemblyLine*>(&run[index]))
      text += lineText(**line, run, effects, names);
    else
      text += labelText("label", index) + ":\n";
  }
  return names.exitByte.empty() ? text : text + exitStubs(effects.exits.size(), names.exitByte);
}

} // namespace brisk::c
