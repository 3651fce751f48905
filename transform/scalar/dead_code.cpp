#include "transform/scalar/passes.h"
#include "transform/utils/edit.h"

namespace brisk {

Changed removeUnreachableCode(Function& function, PassContext& /*context*/) {
  return eraseUnreachableBlocks(function);
}

} // namespace brisk
