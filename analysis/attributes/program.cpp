#include "analysis/attributes/program.h"

namespace brisk::facts {

Program::Program(const Module& module) : module(&module), objects(module) {
  for (const Function* function : module.definedFunctions())
    for (Instruction* instruction : function->instructions())
      if (instruction->op() == Op::Call)
        callsIn[function].push_back(instruction);
}

} // namespace brisk::facts
