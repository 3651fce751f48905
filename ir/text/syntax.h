/// The IR's text as the grammar hands it on. Types are built while parsing; all else waits until
/// the end, since names may be used before they are defined.
#pragma once

#include "ir/source.h"
#include "ir/value.h"

#include <gmpxx.h>

#include <array>
#include <optional>

namespace brisk::irtext {

/// Reading stops at the first of these.
struct Error {
  SourceLocation where;
  std::string message;
};

struct Name {
  std::string text;
  SourceLocation where;
};

struct Operand {
  enum class Kind : std::uint8_t { Local, Global, Integer, Float, Null, Undefined };

  Kind kind = Kind::Undefined;
  SourceLocation where;
  std::string name;
  mpz_class number;          ///< An integer, a float's bits, or the offset from a global.
  Type type;                 ///< Null unless written.
  std::optional<Name> block; ///< The other half of a pair.
};

/// The source number, line, column and length in `!1:20:5:3`.
using Origin = std::array<std::uint32_t, 4>;

/// What may follow an instruction, a parameter or a global.
struct Notes {
  std::optional<Bounds> bounds;
  std::vector<std::pair<Name, std::string>> strings;
  std::optional<Origin> origin;
};

struct Statement {
  std::optional<Name> result;
  Name op;
  std::vector<Name> words;
  Type leadingType, resultType; ///< Each null unless written.
  std::vector<Operand> operands;
  Notes notes;
};

struct LabelledBlock {
  Name label;
  std::vector<Statement> statements;
};

struct Parameter {
  Type type;
  std::optional<Name> name;
  std::optional<Bounds> bounds;
};

template <class T>
struct VariadicList {
  std::vector<T> items;
  bool isVariadic = false;
};

struct AddressEntry {
  unsigned offset = 0;
  std::vector<Name> words;
  Operand address;
};

struct Initialiser {
  std::string bytes;
  std::vector<Operand> numbers;
  std::vector<AddressEntry> addresses;
};

struct Symbol {
  Name name;
  std::vector<Name> words;
  Type type; ///< Of a variable, or of a function's result.
  Notes notes;

  bool isReadOnly = false;
  std::optional<Initialiser> initialiser;

  std::optional<VariadicList<Parameter>> parameters; ///< Present for a function.
  std::vector<LabelledBlock> blocks;
};

/// A type with up-references to types around it that are still being read. Each is an opaque type
/// until then.
struct OpenType {
  struct UpReference {
    Type placeholder;
    unsigned levels;
    SourceLocation where;
  };

  Type type;
  std::vector<UpReference> upReferences;
};

} // namespace brisk::irtext
