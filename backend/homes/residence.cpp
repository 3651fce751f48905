#include "backend/homes/residence.h"

#include <algorithm>

namespace brisk::codegen {

namespace {

/// Past this many writes or accesses to check, a value gets a home of its own.
constexpr std::size_t mostChecks = 200;

class Residences {
public:
  Residences(ByteFunction& function, const Liveness& liveness, const MemoryOrder& memory,
             const Symbols& symbols)
      : function_(function), liveness_(liveness), memory_(memory), symbols_(symbols),
        users_(function.users()) {
    for (const NodeId id : liveness.nodes())
      if (const Node& node = function[id];
          node.op == ByteOp::Store || node.op == ByteOp::Call || node.writesBack)
        writers_.push_back(liveness.positionOf(id));
  }

  void run() {
    const auto reachesPrivateByte = [&](NodeId id, ByteOp op) {
      const Node& node = function_[id];
      return node.op == op && node.addressing == Addressing::Direct && !node.isShared &&
             node.location.symbol != SymbolId::None;
    };
    for (const NodeId id : liveness_.nodes())
      if (reachesPrivateByte(id, ByteOp::Load))
        considerLoad(id);
    for (const NodeId id : liveness_.nodes())
      if (reachesPrivateByte(id, ByteOp::Store))
        considerStore(id);
  }

private:
  /// Who lives in a byte, and when some of them have moved in ahead of their store.
  struct Tenancy {
    LiveRange occupied, early;
  };

  void considerLoad(NodeId id) {
    const Node& load = function_[id];
    double reads = 0;
    double copies = 0;
    for (const NodeId user : users_[id])
      (function_[user].op == ByteOp::Copy ? copies : reads) += frequencyOf(user);
    // A home in zero page is a cycle nearer than the inside of a large object.
    const bool isFar = load.isProgramAccess && symbols_[load.location.symbol].size > 4;
    if (copies > 1.1 * frequencyOf(id) || (isFar && reads > 8 * frequencyOf(id)))
      return;
    if (staysUntouched(id, load))
      moveIn(id, load, {});
  }

  void considerStore(NodeId id) {
    const Node& store = function_[id];
    const NodeId value = store.operands[0];
    const Node& definition = function_[value];
    if (definition.home || definition.block != store.block || definition.op == ByteOp::Phi ||
        definition.op == ByteOp::Parameter || definition.op == ByteOp::Copy ||
        std::ranges::any_of(users_[value],
                            [&](NodeId user) { return function_[user].op == ByteOp::Copy; }))
      return;
    const unsigned start = liveness_.positionOf(value);
    const unsigned end = liveness_.positionOf(id);
    if (end - start > mostChecks)
      return;
    for (unsigned position = start + (worksInPlace(definition) ? 0 : 2); position < end;
         position += 2)
      if (touches(liveness_.nodeAt(position), store))
        return;

    LiveRange early;
    early.append({start + 1, end + 1});
    const LiveRange range = liveness_.rangeOf(value).opaque();
    const auto isInTheWay = [&](const Tenancy& tenancy) {
      return tenancy.occupied.conflictsWith(early) || tenancy.early.conflictsWith(range);
    };
    if (isInTheWay(bytes_[store.location]))
      return;
    if (!store.isProgramAccess)
      for (const auto& [frame, tenancy] : frames_)
        if (frame != symbols_[store.location.symbol].frame && isInTheWay(tenancy))
          return;
    if (staysUntouched(value, store))
      moveIn(value, store, early);
  }

  [[nodiscard]] bool touches(NodeId id, const Node& access) const {
    const Node& node = function_[id];
    return memory_.mayTouch(node, access, true) ||
           std::ranges::any_of(node.operands, [&](NodeId operand) {
             return function_[operand].isFolded && touches(operand, access);
           });
  }

  [[nodiscard]] bool staysUntouched(NodeId value, const Node& access) const {
    const std::vector<unsigned> passed = liveness_.rangeOf(value).spanned(writers_);
    return passed.size() <= mostChecks && std::ranges::none_of(passed, [&](unsigned position) {
             const Node& writer = function_[liveness_.nodeAt(position)];
             return &writer != &access && memory_.mayWrite(writer, access, false);
           });
  }

  void moveIn(NodeId value, const Node& access, const LiveRange& early) {
    function_[value].home = access.location;
    const auto record = [&](Tenancy& tenancy) {
      tenancy.occupied.merge(liveness_.rangeOf(value).opaque());
      tenancy.early.merge(early);
    };
    record(bytes_[access.location]);
    if (!access.isProgramAccess)
      record(frames_[symbols_[access.location.symbol].frame]);
  }

  [[nodiscard]] double frequencyOf(NodeId id) const {
    return function_.blocks[function_[id].block].frequency;
  }

  ByteFunction& function_;
  const Liveness& liveness_;
  const MemoryOrder& memory_;
  const Symbols& symbols_;
  std::vector<std::vector<NodeId>> users_;
  std::vector<unsigned> writers_; ///< Their positions.
  std::map<SymbolOffset, Tenancy> bytes_;
  std::map<unsigned, Tenancy> frames_; ///< Those of different callees may overlay each other.
};

} // namespace

void assignResidences(ByteFunction& function, const Liveness& liveness, const MemoryOrder& memory,
                      const Symbols& symbols) {
  Residences(function, liveness, memory, symbols).run();
}

} // namespace brisk::codegen
