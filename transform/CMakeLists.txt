add_component(transform brisk_analysis)

# Passes are edited most, so even a unity build compiles each alone. Precompiling the headers that
# they share wins back most of the time.
if(CMAKE_UNITY_BUILD AND NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
  set_target_properties(brisk_transform PROPERTIES UNITY_BUILD OFF)
  target_precompile_headers(brisk_transform PRIVATE
    <algorithm> <ranges> <set> [["analysis/program_facts.h"]] [["ir/builder.h"]] [["transform/pass.h"]])
endif()
