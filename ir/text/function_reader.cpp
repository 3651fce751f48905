#include "ir/text/function_reader.h"

#include "ir/text/conventions.h"
#include "ir/text/document.h"
#include "ir/text/type_printer.h"

#include <deque>

namespace brisk::irtext {

namespace {

using Kind = Operand::Kind;

Value* checkType(Value* value, const Operand& operand) {
  if (operand.type && !operand.type.agreesWith(value->type()))
    throw Error{operand.where, fmt::format("this value has the type {}, not {}",
                                           spell(value->type()), spell(operand.type))};
  return value;
}

class BodyReader {
public:
  explicit BodyReader(Function& function) : function_(function), types_(function.context().types) {}

  void read(const Symbol& symbol) {
    for (Argument* argument : function_.arguments())
      if (const auto& name = symbol.parameters->items[argument->index()].name)
        defineValue(*name, *argument);
    for (const LabelledBlock& block : symbol.blocks)
      define(blocks_, block.label, function_.addBlock(hintFrom(block.label)));
    for (const LabelledBlock& block : symbol.blocks)
      for (const Statement& statement : block.statements)
        read(statement).moveTo(*blocks_.at(block.label.text));
    for (const auto& [user, index, operand] : forwardUses_)
      user->setOperand(index, checkType(find(values_, {operand->name, operand->where}), *operand));
  }

private:
  struct ForwardUse {
    Instruction* user;
    unsigned index;
    const Operand* operand;
  };
  template <class T>
  using Scope = std::unordered_map<std::string, T*>;

  static std::string hintFrom(const Name& name) { return isAnonymous(name.text) ? "" : name.text; }

  template <class T>
  static void define(Scope<T>& scope, const Name& name, T* meaning) {
    if (!scope.emplace(name.text, meaning).second)
      throw Error{name.where, fmt::format("%{} is defined twice", name.text)};
  }

  template <class T>
  static T* find(const Scope<T>& scope, const Name& name) {
    const auto found = scope.find(name.text);
    if (found == scope.end())
      throw Error{name.where, fmt::format("%{} is not defined", name.text)};
    return found->second;
  }

  void defineValue(const Name& name, Value& value) {
    if (value.type().isVoid())
      throw Error{name.where, "there is no value to name"};
    define(values_, name, &value);
    value.setName(hintFrom(name));
  }

  Instruction& read(const Statement& statement) {
    const auto op = opNamed(statement.op.text);
    if (!op)
      throw Error{statement.op.where, fmt::format("there is no operation '{}'", statement.op.text)};
    const bool leadsWithResult = op == Op::Load || op == Op::Phi;
    Instruction& instruction =
        *function_.create(*op, leadsWithResult ? statement.leadingType : Type(), {});
    instruction.location = statement.op.where;
    instruction.setBounds(statement.notes.bounds);
    if (!leadsWithResult)
      instruction.setElementType(statement.leadingType);
    for (const Name& word : statement.words)
      instruction.set(meaningOf(word, flagWords));
    for (const Operand& operand : statement.operands)
      add(instruction, operand);

    if (op == Op::Call && !instruction.elementType().isFunction())
      instruction.setElementType(usualCallType(instruction, statement.leadingType, types_));
    if (statement.resultType)
      instruction.setType(statement.resultType);
    else if (!leadsWithResult)
      instruction.setType(usualResultType(instruction, types_));
    if (!instruction.type())
      throw Error{statement.op.where, "the type of the result is missing"};
    if (statement.result)
      defineValue(*statement.result, instruction);
    return instruction;
  }

  void add(Instruction& instruction, const Operand& operand) {
    if (operand.kind == Kind::Local && operand.type == types_.label())
      return instruction.addBlock(find(blocks_, {operand.name, operand.where}));
    instruction.addOperand(valueOf(operand, instruction));
    if (operand.block)
      instruction.addBlock(find(blocks_, *operand.block));
  }

  Value* valueOf(const Operand& operand, Instruction& user) {
    const Type usual = usualOperandType(user, user.operandCount(), types_);
    if (operand.kind != Kind::Local)
      return readConstant(operand, usual, function_.module());
    if (const auto known = values_.find(operand.name); known != values_.end())
      return checkType(known->second, operand);
    forwardUses_.push_back({&user, user.operandCount(), &operand});
    const Type unwritten = usual ? usual : function_.context().bytePointer();
    return &placeholders_.emplace_back(operand.type ? operand.type : unwritten);
  }

  Function& function_;
  TypeGraph& types_;
  Scope<Value> values_;
  Scope<Block> blocks_;
  std::vector<ForwardUse> forwardUses_;
  std::deque<Undefined> placeholders_;
};

} // namespace

void readBody(Function& function, const Symbol& symbol) { BodyReader(function).read(symbol); }

Value* readConstant(const Operand& operand, Type usual, const Module& module) {
  Context& context = module.context();
  switch (operand.kind) {
  case Kind::Local: throw Error{operand.where, "a constant is needed here"};
  case Kind::Null: return checkType(context.number(context.bytePointer(), 0), operand);
  case Kind::Float:
    return checkType(context.number(context.types.floatType(), operand.number), operand);
  case Kind::Global:
    if (Global* global = module.find(operand.name))
      return checkType(global->at(within(operand.number, INT16_MIN, UINT16_MAX, operand.where)),
                       operand);
    throw Error{operand.where, fmt::format("@{} is not declared", operand.name)};
  default: break;
  }

  const Type type = operand.type ? operand.type : usual;
  if (!type || !type.isScalar())
    throw Error{operand.where, "this value needs a scalar type before it"};
  if (operand.kind == Kind::Undefined)
    return context.undefined(type);
  Number* number = context.number(type, operand.number);
  if (number->value() != operand.number && number->signedValue() != operand.number)
    throw Error{operand.where, fmt::format("this number does not fit {}", spell(type))};
  return number;
}

} // namespace brisk::irtext
