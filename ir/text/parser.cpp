#include "ir/text/parser.h"

#include "ir/text/conventions.h"
#include "ir/text/function_reader.h"
#include "ir/text/lexer.h"
#include "ir/verifier.h"

#include <ranges>

namespace brisk {

namespace irtext {

namespace {

/// Removes a word from the list, and says whether it was there.
bool takeWord(std::vector<Name>& words, std::string_view text) {
  return std::erase_if(words, [&](const Name& word) { return word.text == text; }) != 0;
}

Function* declareFunction(Symbol& symbol, Module& module) {
  const auto& [parameters, isVariadic] = *symbol.parameters;
  const std::vector types(std::from_range, parameters | std::views::transform(&Parameter::type));
  const auto convention =
      takeWord(symbol.words, "cdecl") ? Convention::Cdecl : Convention::Fastcall;
  Function* function =
      module.addFunction(symbol.name.text, module.context().types.function(symbol.type, types,
                                                                           isVariadic, convention));
  for (Argument* argument : function->arguments())
    argument->setBounds(parameters[argument->index()].bounds);
  for (const Name& word : symbol.words)
    function->set(meaningOf(word, traitWords));
  for (const auto& [word, text] : symbol.notes.strings)
    function->*meaningOf(word, functionStrings) = text;
  return function;
}

Variable* declareVariable(Symbol& symbol, Module& module) {
  const auto space =
      takeWord(symbol.words, "zeropage") ? AddressSpace::ZeroPage : AddressSpace::General;
  Variable* variable = module.addVariable(symbol.name.text, symbol.type, space);
  variable->setReadOnly(symbol.isReadOnly);
  for (const Name& word : symbol.words)
    variable->*meaningOf(word, variableWords) = true;
  for (const auto& [word, text] : symbol.notes.strings)
    variable->*meaningOf(word, variableStrings) = text;
  return variable;
}

void declare(Symbol& symbol, Module& module) {
  if (module.find(symbol.name.text) != nullptr)
    throw Error{symbol.name.where, fmt::format("@{} is declared twice", symbol.name.text)};
  const bool isInternal = takeWord(symbol.words, "internal");
  Global* global = symbol.parameters ? static_cast<Global*>(declareFunction(symbol, module))
                                     : declareVariable(symbol, module);
  global->linkage = isInternal ? Linkage::Internal : Linkage::Exported;
  global->location = symbol.name.where;
}

std::vector<std::uint8_t> bytesOf(const Initialiser& initialiser, const Variable& variable) {
  std::vector<std::uint8_t> bytes(initialiser.bytes.begin(), initialiser.bytes.end());
  const Type unit = initialiserUnit(variable.valueType());
  for (const Operand& operand : initialiser.numbers) {
    if (!unit)
      throw Error{operand.where, "only integers and arrays of them are initialised with numbers"};
    const mpz_class& value = readConstant(operand, unit, variable.module())->as<Number>()->value();
    bytes.resize(bytes.size() + unit.size());
    mpz_export(&bytes[bytes.size() - unit.size()], nullptr, -1, 1, 0, 0, value.get_mpz_t());
  }
  return bytes;
}

void initialise(Variable& variable, Initialiser& initialiser) {
  variable.define(bytesOf(initialiser, variable));
  Module& module = variable.module();
  for (auto& [offset, words, address] : initialiser.addresses) {
    if (!variable.relocations().empty() && variable.relocations().back().offset >= offset)
      throw Error{address.where, "addresses must come in order of offset"};
    Relocation relocation{.offset = offset, .isInteger = takeWord(words, "integer")};
    for (const Name& word : words)
      relocation.part = meaningOf(word, addressPartWords);
    variable.addRelocation(relocation,
                           readConstant(address, module.context().bytePointer(), module));
  }
}

/// Moves everything from its place in the IR's text to the place that the text gives for it.
void restoreLocations(const Document& document, Module& module) {
  std::map<std::uint32_t, FileId> files;
  for (const auto& [number, name] : document.sources)
    files[number] = module.context().sources.add(name, {});
  const auto restore = [&](SourceLocation& location, const Notes& notes) {
    if (!notes.origin) {
      location = files.empty() ? location : SourceLocation();
      return;
    }
    const auto [source, line, column, length] = *notes.origin;
    if (!files.contains(source))
      throw Error{location, fmt::format("source {} is not listed", source)};
    location = {files[source], line, std::uint16_t(column), std::uint16_t(length)};
  };

  for (const Symbol& symbol : document.symbols) {
    Global* global = module.find(symbol.name.text);
    restore(global->location, symbol.notes);
    if (const auto* function = global->as<Function>()) {
      const std::vector<Instruction*> instructions = function->instructions();
      auto instruction = instructions.begin();
      for (const LabelledBlock& block : symbol.blocks)
        for (const Statement& statement : block.statements)
          restore((*instruction++)->location, statement.notes);
    }
  }
}

std::unique_ptr<Module> read(FileId file, Context& context) {
  Lexer lexer(context.sources.text(file), file);
  Document document{TypeReader(context.types)};
  Parser(lexer, document).parse();
  document.types.checkAllDefined();

  auto module = std::make_unique<Module>(context);
  for (Symbol& symbol : document.symbols)
    declare(symbol, *module);
  for (Symbol& symbol : document.symbols) {
    Global* global = module->find(symbol.name.text);
    if (symbol.initialiser)
      initialise(*global->as<Variable>(), *symbol.initialiser);
    else if (!symbol.blocks.empty())
      readBody(*global->as<Function>(), symbol);
  }
  if (const auto fault = verify(*module))
    throw Error{fault->where, fault->message};
  restoreLocations(document, *module);
  return module;
}

} // namespace

} // namespace irtext

std::unique_ptr<Module> parseModule(FileId file, Context& context, Diagnostics& diagnostics) {
  try {
    return irtext::read(file, context);
  } catch (const irtext::Error& error) {
    diagnostics.error(error.where, "{}", error.message);
    return nullptr;
  }
}

} // namespace brisk
