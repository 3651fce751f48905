#include "ir/text/printer.h"

#include "ir/diagnostics.h"
#include "ir/operand_rules.h"
#include "ir/text/conventions.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace brisk {

namespace {

std::string spellFloat(std::uint32_t bits) {
  const auto value = std::bit_cast<float>(bits);
  if (!std::isfinite(value))
    return fmt::format("{:#x}", bits);
  const std::string digits = fmt::format("{}", value);
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

std::string spellConstant(const Value* constant) {
  if (const auto address = asGlobalOffset(constant))
    return '@' + quoteName(address->global->name()) +
           (address->offset != 0 ? fmt::format("{:+}", address->offset) : "");
  const auto* number = constant->as<Number>();
  if (number == nullptr)
    return "undef";
  if (number->type().isPointer())
    return number->isZero() ? "null" : fmt::format("{:#06x}", number->toUnsigned());
  return number->type().isFloat() ? spellFloat(number->toUnsigned()) : number->value().get_str();
}

/// Whether the operation's constants are more likely meant as negative than as large.
bool readsAsSigned(Op op) {
  return op == Op::Add || op == Op::Sub || op == Op::Mul || op == Op::SDiv || op == Op::SRem ||
         op == Op::Gep || isSignedComparison(op);
}

/// Throws if a flag or trait has no word, rather than lose it on the way to an object file.
template <class T, std::size_t count>
std::string wordsOf(const auto& owner, const std::array<Word<T>, count>& words) {
  constexpr unsigned mostBits = 16;
  std::string text;
  for (unsigned bit = 0; bit < mostBits; ++bit) {
    if (!owner.has(static_cast<T>(bit)))
      continue;
    const auto word = std::ranges::find(words, static_cast<T>(bit), &Word<T>::meaning);
    if (word == words.end())
      throw InternalError("a flag or trait has no word in ir/text/conventions.h");
    text += fmt::format(" {}", word->text);
  }
  return text;
}

std::string stringsOf(const auto& global, const auto& words) {
  std::string text;
  for (const auto& word : words)
    if (!(global.*word.meaning).empty())
      text += fmt::format(" {} {}", word.text, quote(global.*word.meaning));
  return text;
}

std::string boundsOf(const Value& value) {
  if (!value.bounds())
    return {};
  const auto [min, max, zeros] = *value.bounds();
  return fmt::format(" bounds({}, {}{})", min, max,
                     zeros != 0 ? fmt::format(", zeros {:#x}", zeros) : "");
}

bool looksLikeText(std::span<const std::uint8_t> bytes) {
  const auto isText = [](std::uint8_t byte) {
    return (byte >= ' ' && byte <= '~') || byte == '\n';
  };
  return bytes.size() > 1 && bytes.back() == 0 &&
         std::ranges::all_of(bytes.first(bytes.size() - 1), isText);
}

std::string initialiserOf(const Variable& variable) {
  const auto bytes = variable.bytes();
  if (bytes.empty())
    return "zeroinitializer";
  const Type unit = initialiserUnit(variable.valueType());
  if (!unit || bytes.size() % unit.size() != 0 || (unit.size() == 1 && looksLikeText(bytes)))
    return 'c' + quote(std::string(bytes.begin(), bytes.end()));
  std::vector<std::string> numbers;
  for (std::size_t offset = 0; offset < bytes.size(); offset += unit.size()) {
    mpz_class number;
    mpz_import(number.get_mpz_t(), unit.size(), -1, 1, 0, 0, &bytes[offset]);
    numbers.push_back(number.get_str());
  }
  const bool isScalar = unit == variable.valueType() && numbers.size() == 1;
  return isScalar ? numbers[0] : fmt::format("[{}]", fmt::join(numbers, ", "));
}

std::string relocationsOf(const Variable& variable) {
  std::string text;
  for (unsigned index = 0; index < variable.relocations().size(); ++index) {
    const Relocation& relocation = variable.relocations()[index];
    text += fmt::format(", at {}", relocation.offset);
    for (const auto& word : addressPartWords)
      if (word.meaning == relocation.part)
        text += fmt::format(" {}", word.text);
    text += (relocation.isInteger ? " integer " : " ") + spellConstant(variable.operand(index));
  }
  return text;
}

class Printer {
public:
  Printer(Context& context, Locations locations) : context_(context), locations_(locations) {}

  std::string module(const Module& module) {
    std::string globals;
    bool wasDefinition = true;
    for (const Global* global : module.globals()) {
      const auto* code = global->as<Function>();
      const bool isDefinition = code != nullptr && code->isDefined();
      globals += wasDefinition || isDefinition ? "\n" : "";
      globals += code != nullptr ? function(*code) : variable(*global->as<Variable>());
      wasDefinition = isDefinition;
    }
    const std::string types = types_.definitions();
    return fmt::format("version {}\n{}{}{}{}", irFormatVersion, sourceLines_,
                       types.empty() ? "" : "\n", types, globals);
  }

  std::string function(const Function& function) {
    const LocalNames names(function);
    std::string text = heading(function, names);
    if (!function.isDefined())
      return text + '\n';
    text += " {\n";
    for (const Block* block : function.blocks()) {
      text += names(block).substr(1) + ":\n";
      for (const Instruction& each : *block)
        text += "  " + instruction(each, names) + '\n';
    }
    return text + "}\n";
  }

  std::string instruction(const Instruction& instruction, const LocalNames& names) {
    const Op op = instruction.op();
    std::string text = instruction.type().isVoid() ? "" : names(&instruction) + " = ";
    text += std::string(nameOf(op)) + wordsOf(instruction, flagWords);
    std::vector<std::string> items = operandsOf(instruction, names);
    if (op == Op::Call && !items.empty()) {
      text += fmt::format(" {} {}({})", callType(instruction), names(instruction.callee()),
                          fmt::join(items.begin() + 1, items.end(), ", "));
      items.clear();
    } else if (op == Op::Phi) {
      text += ' ' + types_.spell(instruction.type());
    } else if (op == Op::Load || op == Op::Alloca || op == Op::Gep) {
      items.insert(items.begin(),
                   types_.spell(op == Op::Load ? instruction.type() : instruction.elementType()));
    }
    if (!items.empty())
      text += fmt::format(" {}", fmt::join(items, ", "));
    if (op != Op::Load && op != Op::Phi &&
        instruction.type() != usualResultType(instruction, context_.types))
      text += " to " + types_.spell(instruction.type());
    return text + boundsOf(instruction) + location(instruction.location);
  }

private:
  std::string heading(const Function& function, const LocalNames& names) {
    const Type type = function.valueType();
    std::string text = fmt::format("{}{} {} @{}(", function.isDefined() ? "define" : "declare",
                                   function.linkage == Linkage::Internal ? " internal" : "",
                                   types_.spell(type.result()), quoteName(function.name()));
    std::vector<std::string> parameters;
    for (const Argument* argument : function.arguments())
      parameters.push_back(types_.spell(type.parameters()[argument->index()]) +
                           (function.isDefined() ? ' ' + names(argument) : "") +
                           boundsOf(*argument));
    if (type.isVariadic())
      parameters.emplace_back("...");
    return text + fmt::format("{}){}{}{}", fmt::join(parameters, ", "),
                              type.convention() == Convention::Cdecl ? " cdecl" : "",
                              wordsOf(function, traitWords),
                              stringsOf(function, functionStrings) + location(function.location));
  }

  std::string variable(const Variable& variable) {
    std::string text = '@' + quoteName(variable.name()) + " =";
    text += variable.linkage == Linkage::Internal ? " internal" : "";
    for (const auto& word : variableWords)
      if (variable.*word.meaning)
        text += fmt::format(" {}", word.text);
    text += variable.isZeroPage() ? " zeropage" : "";
    text +=
        (variable.isReadOnly() ? " constant " : " global ") + types_.spell(variable.valueType());
    if (variable.isDefined())
      text += ' ' + initialiserOf(variable) + relocationsOf(variable);
    return text + stringsOf(variable, variableStrings) + location(variable.location) + '\n';
  }

  std::string callType(const Instruction& call) {
    const Type type = call.elementType();
    const bool isUsual =
        type && type.isFunction() && type == usualCallType(call, type.result(), context_.types);
    return types_.spell(isUsual ? type.result() : type);
  }

  /// The operands and blocks. In a phi, and after the first in a switch, they come in pairs.
  std::vector<std::string> operandsOf(const Instruction& instruction, const LocalNames& names) {
    const auto blocks = instruction.blocks();
    const bool hasPairs = instruction.op() == Op::Phi || instruction.op() == Op::Switch;
    const unsigned firstPair = instruction.op() == Op::Phi ? 0 : 1;
    std::vector<std::string> items;
    for (unsigned index = 0; index < instruction.operandCount(); ++index) {
      const std::string value = operand(instruction, index, names);
      if (!hasPairs || index >= blocks.size())
        items.push_back(value);
      else if (index < firstPair)
        items.push_back(fmt::format("{}, label {}", value, names(blocks[index])));
      else
        items.push_back(fmt::format("[{}, {}]", value, names(blocks[index])));
    }
    if (!hasPairs)
      for (const Block* block : blocks)
        items.push_back("label " + names(block));
    return items;
  }

  std::string operand(const Instruction& instruction, unsigned index, const LocalNames& names) {
    const Value* value = instruction.operand(index);
    const Type type = value->type();
    const auto* number = value->as<Number>();
    const bool isSigned = number && type.isInteger() && type.bits() > 1;
    const std::string text = isSigned && readsAsSigned(instruction.op())
                                 ? number->signedValue().get_str()
                                 : names(value);

    const OperandRules& rules = rulesOf(instruction.op());
    const bool givesResultType = rules.result == Slot::Same && rules.subject() == index;
    const bool isPlainlyPointer =
        type.isPointer() && (number != nullptr ? number->isZero() : !value->is<Undefined>());
    const Type usual = usualOperandType(instruction, index, context_.types);
    const bool isImplied = usual && type.agreesWith(usual);
    return isImplied || (isPlainlyPointer && !givesResultType) ? text
                                                               : types_.spell(type) + ' ' + text;
  }

  std::string location(SourceLocation where) {
    if (locations_ == Locations::Omit || !where.isKnown())
      return {};
    const std::string& name = context_.sources.name(where.file);
    const auto [source, isNew] = sourceNumbers_.try_emplace(name, sourceNumbers_.size() + 1);
    if (isNew)
      sourceLines_ += fmt::format("source {} {}\n", source->second, quote(name));
    return fmt::format(" !{}:{}:{}:{}", source->second, where.line, where.column, where.length);
  }

  Context& context_;
  Locations locations_;
  TypePrinter types_;
  std::map<std::string, unsigned> sourceNumbers_;
  std::string sourceLines_;
};

} // namespace

std::string printModule(const Module& module, Locations locations) {
  return Printer(module.context(), locations).module(module);
}

std::string printInstruction(const Instruction& instruction) {
  const Function& function = instruction.function();
  return Printer(function.context(), Locations::Omit)
      .instruction(instruction, LocalNames(function));
}

LocalNames::LocalNames(const Function& function) {
  NameScope values, blocks;
  unsigned unnamed = 0;
  const auto add = [&](const void* local, const std::string& hint, NameScope& scope) {
    names_[local] =
        '%' + (isAnonymous(hint) ? std::to_string(unnamed++) : quoteName(scope.claim(hint)));
  };
  for (const Argument* argument : function.arguments())
    add(argument, argument->name(), values);
  for (const Block* block : function.blocks()) {
    add(block, block->name, blocks);
    for (const Instruction& instruction : *block)
      if (!instruction.type().isVoid())
        add(&instruction, instruction.name(), values);
  }
}

std::string LocalNames::operator()(const Value* value) const {
  return value->isConstant() ? spellConstant(value) : find(value);
}

std::string LocalNames::find(const void* local) const {
  const auto found = names_.find(local);
  return found != names_.end() ? found->second : "<stray>";
}

} // namespace brisk
