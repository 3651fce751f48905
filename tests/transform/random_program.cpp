#include "tests/transform/random_program.h"

#include "ir/builder.h"

#include <algorithm>
#include <array>
#include <random>
#include <utility>

namespace brisk {

namespace {

constexpr unsigned arrayLength = 16;

struct Scalar {
  Value* address;
  unsigned bits;
  bool isSigned;
};

class Generator {
public:
  Generator(Module& module, unsigned seed)
      : module_(module), types_(module.context().types), random_(seed) {
    input_ = addData("input", types_.integer(32));
    input_->isVolatile = true;
    sum_ = addData("sum", types_.integer(16));
    for (const unsigned bits : {8, 16, 8}) {
      arrays_.push_back(addData("array", types_.array(types_.integer(bits), arrayLength)));
      globals_.push_back({addData("global", types_.integer(bits)), bits, chance(2)});
    }
    arrays_.back()->setReadOnly();
    for (unsigned count = below(4); count != 0; --count)
      helpers_.push_back(
          addFunction("helper", {types_.integer(width()), types_.integer(width())}, 2));
    addFunction("main", {}, 3)->linkage = Linkage::Exported;
  }

private:
  unsigned below(unsigned limit) { return random_() % limit; }
  bool chance(unsigned oneIn) { return below(oneIn) == 0; }
  template <class List>
  auto pick(const List& list) {
    return list[below(list.size())];
  }
  Op opFrom(Op first, Op last) {
    const unsigned count = std::to_underlying(last) - std::to_underlying(first) + 1;
    return static_cast<Op>(std::to_underlying(first) + below(count));
  }
  unsigned width() { return pick(std::array{8U, 8U, 16U, 16U, 32U}); }
  Builder at() { return Builder(*block_); }
  Block* newBlock() { return block_->function().addBlock(); }

  Variable* addData(const std::string& name, Type type) {
    Variable* variable = module_.addVariable(name, type);
    std::vector<std::uint8_t> bytes(type.size());
    const unsigned limit = chance(2) ? 256 : 20;
    std::ranges::generate(bytes, [&] { return below(limit); });
    variable->define(bytes);
    return variable;
  }

  Function* addFunction(const std::string& name, const std::vector<Type>& parameters,
                        unsigned depth) {
    Function* function = module_.addFunction(name, types_.function(types_.integer(16), parameters));
    block_ = function->addBlock();
    writable_ = globals_;
    for (Argument* argument : function->arguments())
      addLocal(argument);
    for (unsigned count = 0; count < 3; ++count) {
      const unsigned bits = width();
      addLocal(chance(2) ? constant(bits) : input(bits));
    }
    addUnion();
    readable_ = writable_;
    statements(depth);
    for (const Scalar& scalar : writable_)
      if (chance(2))
        observe(read(scalar, 32));
    Value* result = expression(16, 2);
    at().store(input_, at().load(types_.integer(16), sum_))->set(Flag::Volatile);
    at().ret(result);
    return function;
  }

  void addLocal(Value* initial) {
    writable_.push_back({at().local(initial->type()), initial->type().bits(), chance(2)});
    at().store(writable_.back().address, initial);
  }

  /// A long, a byte and a word that overlap.
  void addUnion() {
    Value* whole = at().local(types_.integer(32));
    if (chance(2))
      at().memSet(whole, input(8), at().integer(16, 4));
    else
      at().memCopy(whole, pick(arrays_), at().integer(16, 4));
    for (const unsigned bits : {8, 16})
      writable_.push_back({at().offset(whole, at().integer(16, below(3))), bits, false});
  }

  /// Often one at which a carry, a sign or a width changes.
  Value* constant(unsigned bits) {
    constexpr std::array edges{0,   1,   1,   2,   -1,   7,      8,      15,    16,
                               127, 128, 255, 256, -128, 0x7fff, 0x8000, 0xff00};
    return at().integer(bits,
                        chance(2) ? pick(edges) : static_cast<int>(below(chance(4) ? 70000 : 40)));
  }

  Value* input(unsigned bits) {
    Instruction* load = at().load(types_.integer(bits), input_);
    load->set(Flag::Volatile);
    return load;
  }

  Value* read(const Scalar& scalar, unsigned bits) {
    Value* value = at().load(types_.integer(scalar.bits), scalar.address);
    return at().resize(value, bits, scalar.isSigned);
  }

  Scalar element(Variable* array) {
    Value* index = expression(16, 1);
    index = at().binaryWith(Op::And, index, arrayLength / 2 - 1);
    index = at().binaryWith(Op::Add, index, below(arrayLength / 2));
    return {at().gep(array->valueType(), array, {at().integer(16, 0), index}),
            array->valueType().element().bits(), false};
  }

  Value* arithmetic(unsigned bits, unsigned depth) {
    const Op op = opFrom(Op::Add, chance(3) ? Op::Sub : Op::AShr);
    Value* a = expression(bits, depth);
    Value* b = chance(2) ? constant(bits) : expression(bits, depth);
    if (classOf(op) == OpClass::Shift)
      b = at().binaryWith(Op::And, at().resize(b, 8), bits - 1);
    else if (isDivision(op) && (!b->is<Number>() || b->as<Number>()->isZero()))
      b = at().binaryWith(Op::Or, b, 1);
    return at().binary(op, a, b);
  }

  Value* condition(unsigned depth) {
    const unsigned bits = chance(4) ? 32 : 16;
    const Op op = opFrom(Op::Eq, Op::SGe);
    Value* a = expression(bits, depth);
    Value* b = chance(3) ? expression(bits, depth) : constant(bits);
    return at().binary(op, a, b);
  }

  /// `a ? b : c`, or `a && b`, by way of branches.
  Value* choice(unsigned bits, unsigned depth) {
    const std::array arms{newBlock(), newBlock()};
    Block* join = newBlock();
    Value* test = condition(depth);
    at().branch(test, arms[0], arms[1]);
    const bool isLogical = chance(2);
    Instruction* phi = Builder(*join).phi(types_.integer(isLogical ? 1 : bits));
    for (Block* arm : arms) {
      block_ = arm;
      Value* value = !isLogical  ? expression(bits, depth)
                     : chance(2) ? condition(depth)
                                 : constant(1);
      phi->addPair(value, block_);
      at().jump(join);
    }
    block_ = join;
    return at().resize(phi, bits);
  }

  Value* call(unsigned bits) {
    Function* callee = pick(helpers_);
    std::vector<Value*> arguments;
    for (const Type type : callee->valueType().parameters())
      arguments.push_back(expression(type.bits(), 0));
    return at().resize(at().call(callee->valueType(), callee, arguments), bits, true);
  }

  Value* expression(unsigned bits, unsigned depth) {
    if (depth == 0)
      return chance(6) ? constant(bits)
                       : read(chance(2) ? readable_.back() : pick(readable_), bits);
    Value* value = nullptr;
    switch (below(12)) {
    case 0: return read(element(pick(arrays_)), bits);
    case 1: return choice(bits, depth - 1);
    case 2: value = condition(depth - 1); return at().resize(value, bits);
    case 3: value = expression(width(), depth - 1); return at().resize(value, bits, chance(2));
    case 4: return !helpers_.empty() && chance(2) ? call(bits) : input(bits);
    case 5: return expression(bits, 0);
    default: return arithmetic(bits, depth - 1);
    }
  }

  /// Mixes the value into the checksum.
  void observe(Value* value) {
    Builder builder = at();
    Value* high = builder.resize(builder.binaryWith(Op::LShr, builder.resize(value, 32), 16), 16);
    Value* folded = builder.binary(Op::Xor, builder.resize(value, 16), high);
    Value* scaled = builder.binaryWith(Op::Mul, builder.load(types_.integer(16), sum_), 31);
    builder.store(sum_, builder.binary(Op::Add, scaled, folded));
  }

  void assign(const Scalar& target) {
    Value* value = expression(std::max(target.bits, 16U), 1 + below(3));
    at().store(target.address, at().resize(value, target.bits));
  }

  void arms(const Instruction& exit, Block* join, unsigned depth) {
    for (Block* arm : exit.block()->successors()) {
      if (arm == join)
        continue;
      block_ = arm;
      statements(depth);
      at().jump(loopExit_ != nullptr && chance(5) ? loopExit_ : join);
    }
    block_ = join;
  }

  void ifStatement(unsigned depth) {
    Block* join = newBlock();
    Block* otherwise = chance(2) ? join : newBlock();
    Value* test = condition(below(2));
    arms(*at().branch(test, newBlock(), otherwise), join, depth);
  }

  void switchStatement(unsigned depth) {
    Block* join = newBlock();
    Value* value = expression(16, 1);
    Instruction* exit = at().switchOn(value, chance(2) ? join : newBlock());
    for (const int label : {-1, 0, 1, 2, 5, 255, 256})
      if (chance(2))
        exit->addPair(at().integer(16, label), chance(3) ? exit->blocks().back() : newBlock());
    arms(*exit, join, depth);
  }

  /// Counts up or down, often to the very edge of a byte.
  void loop(unsigned depth) {
    const int trips = static_cast<int>(below(7));
    const int step = pick(std::array{1, 1, 1, -1, -1, 2, 3});
    const int end = pick(std::array{0, -1, 6, 8, 127, 128, 255, 256, 257, -129});
    const int start = end - trips * step;
    const bool fitsByte = std::min(start, end) >= 0 && std::max(start, end) <= 255;
    const unsigned bits = fitsByte && chance(2) ? 8 : 16;
    const Scalar counter{at().local(types_.integer(bits)), bits, false};
    at().store(counter.address, at().integer(bits, start));
    Block* header = newBlock();
    Block* body = newBlock();
    Block* outerExit = std::exchange(loopExit_, newBlock());
    at().jump(trips != 0 && chance(3) ? body : header);
    block_ = header;
    const Op test = chance(3) ? Op::Ne : step > 0 ? Op::SLt : Op::SGt;
    at().branch(at().binaryWith(test, read(counter, 16), end), body, loopExit_);
    block_ = body;
    readable_.push_back(counter);
    statements(depth);
    at().store(counter.address,
               at().resize(at().binaryWith(Op::Add, read(counter, 16), step), bits));
    at().jump(header);
    block_ = std::exchange(loopExit_, outerExit);
  }

  void statements(unsigned depth) {
    const std::size_t scope = readable_.size();
    for (unsigned count = 1 + below(depth + 2); count != 0; --count) {
      switch (below(depth == 0 ? 4 : 9)) {
      case 0: assign(element(arrays_[below(2)])); break;
      case 1: observe(expression(chance(3) ? 32 : 16, 2)); break;
      case 2:
      case 3: assign(pick(writable_)); break;
      case 4: switchStatement(depth / 2); break;
      case 5:
      case 6: ifStatement(depth - 1); break;
      default: loop(depth - 1); break;
      }
    }
    readable_.resize(scope);
  }

  Module& module_;
  TypeGraph& types_;
  std::mt19937 random_;
  Variable* input_;
  Variable* sum_;
  std::vector<Variable*> arrays_; ///< The last is read-only.
  std::vector<Function*> helpers_;
  std::vector<Scalar> globals_, writable_, readable_;
  Block* block_ = nullptr;
  Block* loopExit_ = nullptr;
};

} // namespace

void addRandomProgram(Module& module, unsigned seed) { Generator(module, seed); }

} // namespace brisk
