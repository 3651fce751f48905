/// The storage behind a `TypeGraph`. Between refinements no two live nodes are bisimilar, so a new
/// type equals an old one exactly when their heads and parts are equal, and hashing finds it.
#pragma once

#include "ir/type.h"

#include <deque>
#include <set>
#include <unordered_map>

namespace brisk {

struct Cycle;

struct TableNode : TypeNode {
  std::uint64_t key = 0; ///< The hash under which it is filed.
  /// The nodes that have this one as a part, some perhaps retired. Only abstract types need them.
  std::vector<TableNode*> users;
  Cycle* cycle = nullptr;
  bool isQueued = false;
};

/// A strongly connected component of types. Hashing by parts cannot tell that two of these are
/// equal, so they are filed a second time, by the shapes of their nodes.
struct Cycle {
  std::vector<TableNode*> nodes;     ///< Some may have been retired since it was filed.
  std::vector<std::uint64_t> shapes; ///< Sorted and distinct, hence the same however unrolled.
  std::uint64_t key = 0;
  unsigned id = 0;
  bool isQueued = false;
};

inline TableNode& nodeOf(const Type& type) { return static_cast<TableNode&>(type.node()); }

std::uint64_t combineHashes(std::uint64_t hash, std::uint64_t more);
std::uint64_t hashOf(const TypeHead& head);

/// Works out the size of a node whose parts allow it. Says whether the node has just become sized.
bool layOut(TypeNode& node);

class TypeTable {
public:
  Type intern(const TypeHead& head, std::span<const Type> parts = {});
  Type addOpaque();

  /// Files a node anew after a change to its parts, or returns the equal node already there.
  TableNode& refile(TableNode& node);
  void remove(const TableNode& node);

  Cycle& addCycle();
  /// Files a cycle under its present shapes.
  void file(Cycle& cycle);
  void remove(const Cycle& cycle);
  /// The other cycles with the same shapes, oldest first.
  [[nodiscard]] std::vector<Cycle*> lookalikesOf(const Cycle& cycle);

private:
  TableNode& add(const TypeHead& head);
  [[nodiscard]] TableNode* find(std::uint64_t key, const TypeHead& head,
                                std::span<const Type> parts) const;

  std::deque<TableNode> nodes_;
  std::unordered_multimap<std::uint64_t, TableNode*> nodesByKey_;
  std::deque<Cycle> cycles_;
  std::set<std::pair<std::uint64_t, unsigned>> cycleIdsByKey_;
};

} // namespace brisk
