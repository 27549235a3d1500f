# gcmeter_layer(NAME [arguments of target_link_libraries])
#
# Makes the static library gcmeter_NAME from src/NAME. Its include path holds a link to that folder and nothing else,
# so including a header of a layer that is not a declared dependency fails to compile.
function(gcmeter_layer name)
  set(folder ${PROJECT_SOURCE_DIR}/src/${name})
  set(include_root ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${folder} ${include_root}/${name} SYMBOLIC)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.hpp)
  add_library(gcmeter_${name} STATIC ${sources})
  set_target_properties(gcmeter_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(gcmeter_${name} PUBLIC ${include_root})
  target_link_libraries(gcmeter_${name} ${ARGN})
endfunction()
