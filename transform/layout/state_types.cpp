#include "analysis/type_tree/inference.h"
#include "analysis/type_tree/text.h"
#include "transform/layout/passes.h"

namespace brisk {

Changed stateTypes(Module& module, PassContext& context) {
  const ProgramFacts& facts = context.analyses.factsOf(module);
  const TypeInference inference(module, facts);
  for (Variable* variable : module.variables())
    variable->typeTree = printTypeTree(inference.treeOfObject(variable));
  return Changed::Yes;
}

} // namespace brisk
