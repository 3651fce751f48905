#include "backend/bytes/stack_frame.h"

#include "backend/conventions.h"
#include "backend/prepare/exits.h"

#include <algorithm>
#include <ranges>

namespace brisk::codegen {

namespace {

using namespace std::string_literals;

constexpr unsigned addressSize = 2;
constexpr cpu::Parts aAndX = cpu::a | cpu::x;

/// A frame that stands in the way of a tail exit makes up for that call's return address.
bool hindersTailExit(const Program& program, const Function& function) {
  const StackLayout& layout = program.layouts[&function];
  return !program.target.isWholeProgram && layout.saved + layout.spills != 0 &&
         std::ranges::any_of(function.instructions(), [](const Instruction* call) {
           return isTailExit(*call) && !leavesFrameFree(*call);
         });
}

} // namespace

StackFrame::StackFrame(ByteBuilder& builder, Program& program, const Function& function)
    : builder_(builder), program_(program), function_(function), plan_(program.plan[&function]),
      layout_(program.layouts[&function]), stack_(builder, program),
      lift_(hindersTailExit(program, function)          ? Lift::Always
            : plan_.depthCare == DepthCare::LiftsReturn ? Lift::WhenDeep
                                                        : Lift::Never) {
  contents.firstSpill = layout_.savedInFrame() + (lift_ != Lift::Never ? addressSize : 0);
}

/// No value may go to its home until that is saved, so the arguments stay in A and X till then.
void StackFrame::enter(const Bytes& arguments, unsigned localsSize,
                       const std::set<unsigned>& wanted) {
  const NodeId firstNew = builder_.function.nodeCount();
  if (function_.valueType().isVariadic()) {
    const NodeId count = builder_.function.add({.op = ByteOp::Parameter, .block = 0, .reg = Y});
    builder_.function.blocks[0].phis.push_back(count);
    stack_.call("enter", {undefinedByte, undefinedByte, count}, 0);
  }
  if (layout_.pushesSaved)
    moveScratch(true, arguments);

  contents.pushable = arguments;
  Bytes pushed;
  for (const auto [index, argument] : std::views::enumerate(arguments))
    if (plan_.usesStandardConvention
            ? !layout_.pushedArguments.empty() || !wanted.empty()
            : layout_.pushedArguments.contains(index) || wanted.contains(index))
      pushed.push_back(argument);
  stack_.push(pushed);
  const unsigned reserved = firstLocal() + localsSize;
  for (const auto [index, argument] : std::views::enumerate(pushed))
    contents.offsets[argument] = reserved + index;
  size_ = reserved + pushed.size();

  if (layout_.savedInFrame() != 0) {
    movePages("dec", reserved);
    callWithCount(saveLabel(layout_.saved), {}, reserved % pageSize);
  } else {
    stack_.reserve(reserved);
  }
  liftReturnAddress();
  if (builder_.function.nodeCount() != firstNew)
    contents.prologueEnd = builder_.function.blocks[0].nodes.back();
}

NodeId StackFrame::callersByte(unsigned offset) {
  const NodeId value = stack_.access(0);
  contents.offsets[value] = size_ + offset;
  contents.unread.insert(value);
  return value;
}

/// A high byte of zero says that the address stayed on the hardware stack.
void StackFrame::liftReturnAddress() {
  if (lift_ == Lift::Never)
    return;
  const bool checks = lift_ == Lift::WhenDeep;
  runAssembly((checks ? "lda #0\ntsx\nbmi *+6\n"s : "") +
                  "pla\nsta ({0}),y\npla\niny\nsta ({0}),y\n",
              {undefinedByte, undefinedByte, layout_.savedInFrame()}, checks ? 0 : cpu::x);
}

void StackFrame::restoreReturnAddress() {
  if (lift_ != Lift::Never)
    runAssembly("lda ({0}),y\n"s + (lift_ == Lift::WhenDeep ? "beq *+7\n" : "") +
                    "pha\ndey\nlda ({0}),y\npha\n",
                {undefinedByte, undefinedByte, layout_.savedInFrame() + 1}, cpu::x);
}

void StackFrame::leave(const Bytes& result) {
  const NodeId firstNew = builder_.function.nodeCount();
  const Type type = function_.valueType();
  const unsigned callers =
      plan_.usesStandardConvention && !type.isVariadic() ? stackedArgumentSize(type) : 0;
  const unsigned size = size_ + callers;
  if (layout_.pushesSaved)
    moveScratch(false, result);
  if (layout_.savedInFrame() != 0) {
    callWithCount(restoreLabel(layout_.saved), result, size % pageSize);
    movePages("inc", size);
  } else {
    stack_.release(size, result);
  }
  if (type.isVariadic())
    stack_.call("leave", result, aAndX);
  if (builder_.function.nodeCount() != firstNew)
    contents.epilogues.insert(firstNew);
}

/// To the hardware stack, or back from it. `held` goes into A and X first.
void StackFrame::moveScratch(bool isSaving, const Bytes& held) {
  std::string text;
  for (unsigned index = 0; index < layout_.saved; ++index)
    text += isSaving ? fmt::format("lda sreg+{}\npha\n", index)
                     : fmt::format("pla\nsta sreg+{}\n", layout_.saved - 1 - index);
  const bool keepsA = !held.empty() && held[A] != undefinedByte;
  runAssembly(keepsA ? "tay\n" + text + "tya\n" : text, isSaving ? Bytes{} : held,
              keepsA ? aAndX : cpu::x);
}

void StackFrame::callWithCount(const std::string& label, const Bytes& held, unsigned count) {
  Bytes arguments = held;
  arguments.resize(Y, undefinedByte);
  arguments.push_back(count);
  stack_.call(program_.symbols.named({SymbolKind::Label, label}), arguments, aAndX);
}

void StackFrame::movePages(std::string_view mnemonic, unsigned size) {
  for (; size >= pageSize; size -= pageSize)
    runAssembly(std::string(mnemonic) + " {0}+1\n", {}, aAndX | cpu::y);
}

/// `{0}` stands for the stack pointer.
void StackFrame::runAssembly(std::string text, Bytes arguments, cpu::Parts keeps) {
  const auto mostBytes = static_cast<unsigned>(2 * std::ranges::count(text, '\n'));
  text = fmt::format(fmt::runtime(text), program_.target.stackPointer);
  stack_.call(program_.symbols.named({SymbolKind::Assembly, std::move(text), mostBytes}),
              std::move(arguments), keeps);
}

} // namespace brisk::codegen
