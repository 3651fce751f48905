/// The scopes that are open, from the file's to the innermost block's.
#pragma once

#include "frontend/syntax/declarator.h"

#include <deque>
#include <functional>
#include <utility>

namespace brisk::c {

/// Leaves a scope, loop or function when it is destroyed.
class Nesting {
public:
  Nesting() = default;
  explicit Nesting(std::function<void()> leave) : leave_(std::move(leave)) {}
  Nesting(Nesting&& other) noexcept { leave_.swap(other.leave_); }
  Nesting& operator=(Nesting&& other) noexcept {
    leave_.swap(other.leave_);
    return *this;
  }
  ~Nesting() {
    if (leave_)
      leave_();
  }
  explicit operator bool() const { return static_cast<bool>(leave_); }

private:
  std::function<void()> leave_;
};

class Scopes {
public:
  Scopes() : open_(1) {}

  [[nodiscard]] Nesting open();
  [[nodiscard]] unsigned depth() const { return open_.size(); }
  [[nodiscard]] Scope& current() { return open_.back(); }
  [[nodiscard]] bool isAtFileScope() const { return open_.size() == 1; }

  /// These give null for a name that no open scope declares.
  [[nodiscard]] Symbol* find(std::string_view name) const;
  [[nodiscard]] Symbol* findInCurrent(std::string_view name) const;
  [[nodiscard]] const Tag* findTag(std::string_view name) const;
  [[nodiscard]] const Tag* findTagInCurrent(std::string_view name) const;

  [[nodiscard]] std::vector<const Symbol*> visibleSymbols() const;

private:
  std::deque<Scope> open_;
};

} // namespace brisk::c
