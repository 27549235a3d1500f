# gcmeter_unity(TARGET ROOT SOURCE...)
#
# Gives the target its sources, compiled as one file: most of the time to compile a short file goes to the same headers
# and templates. Each folder in `gcmeter_hot_folders` is a file of its own, and is optimised for speed in any target.
# The sources are included by their paths below ROOT, which must be on the include path. CMake's own unity files hold
# absolute paths, and ccache could not share those between checkouts.
function(gcmeter_unity target root)
  foreach(source IN LISTS ARGN)
    file(RELATIVE_PATH path ${root} ${source})
    cmake_path(GET path PARENT_PATH folder)
    set(unit all)
    if(folder IN_LIST gcmeter_hot_folders)
      string(MAKE_C_IDENTIFIER ${folder} unit)
      set_property(SOURCE ${source} ${PROJECT_BINARY_DIR}/UnifiedSource/${target}/${unit}.cpp
                   PROPERTY COMPILE_FLAGS $<$<CONFIG:Release>:-O3>)
    endif()
    get_source_file_property(is_apart ${source} SKIP_UNITY_BUILD_INCLUSION)
    if(is_apart OR NOT GCMETER_UNITY)
      target_sources(${target} PRIVATE ${source})
      continue()
    endif()
    list(APPEND units ${unit})
    string(APPEND text_of_${unit} "#include \"${path}\"  // NOLINT(bugprone-suspicious-include)\n")
  endforeach()
  list(REMOVE_DUPLICATES units)
  foreach(unit IN LISTS units)
    # Clang's analyzer looks into included sources only under this name.
    set(file ${PROJECT_BINARY_DIR}/UnifiedSource/${target}/${unit}.cpp)
    file(CONFIGURE OUTPUT ${file} CONTENT "${text_of_${unit}}" @ONLY)
    target_sources(${target} PRIVATE ${file})
  endforeach()
  # GCC takes an included source for a header, which should not use the types of an unnamed namespace.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# gcmeter_layer(FOLDER [arguments of target_link_libraries])
#
# Makes a static library from src/FOLDER, named gcmeter_ and the folder's last part. A folder inside it that is already
# a layer is left out. Its include path holds links to its own files and folders and nothing else, so including a header
# of a layer that is not a declared dependency fails to compile.
function(gcmeter_layer folder)
  cmake_path(GET folder FILENAME name)
  set(include_root ${PROJECT_BINARY_DIR}/layers/${name})
  file(REMOVE_RECURSE ${include_root}/${folder})
  file(MAKE_DIRECTORY ${include_root}/${folder})
  file(GLOB entries CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${folder}/*)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${folder}/*.cpp)
  get_property(other_layers GLOBAL PROPERTY gcmeter_layer_folders)
  foreach(entry IN LISTS entries)
    cmake_path(GET entry FILENAME part)
    if("${folder}/${part}" IN_LIST other_layers)
      list(FILTER sources EXCLUDE REGEX "/src/${folder}/${part}/")
    else()
      file(CREATE_LINK ${entry} ${include_root}/${folder}/${part} SYMBOLIC)
    endif()
  endforeach()
  set_property(GLOBAL APPEND PROPERTY gcmeter_layer_folders ${folder})
  file(GLOB headers ${PROJECT_SOURCE_DIR}/src/${folder}/*.hpp)
  add_library(gcmeter_${name} STATIC ${headers})
  gcmeter_unity(gcmeter_${name} ${PROJECT_SOURCE_DIR}/src ${sources})
  set_target_properties(gcmeter_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(gcmeter_${name} PUBLIC ${include_root})
  target_link_libraries(gcmeter_${name} ${ARGN})
endfunction()
