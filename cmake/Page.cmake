# Embeds the HTML report's styles and scripts in the output layer.
find_path(GCMETER_DYGRAPHS dygraph.min.js PATHS /usr/share/javascript/dygraphs REQUIRED)
find_file(GCMETER_DYGRAPHS_LICENCE copyright PATHS /usr/share/doc/libjs-dygraphs NO_DEFAULT_PATH REQUIRED)

set(page_source "#include \"output/html/page_assets.hpp\"\nusing namespace std::string_view_literals;\n")

# gcmeter_embed(NAME PREFIX FILE...)
function(gcmeter_embed name text)
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/src/output/html/page)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} content)
    string(APPEND text "${content}\n")
  endforeach()
  # A browser's tools would ask for the source map.
  string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" text "${text}")
  set(page_source "${page_source}const std::string_view gcmeter::output::assets::${name} = R\"page(${text})page\"sv;\n"
      PARENT_SCOPE)
endfunction()

file(READ ${GCMETER_DYGRAPHS_LICENCE} licence)
string(REPLACE "*/" "* /" licence "${licence}")
gcmeter_embed(dygraphs_script "/* dygraphs\n\n${licence}*/\n" ${GCMETER_DYGRAPHS}/dygraph.min.js)
gcmeter_embed(styles "" page.css)
gcmeter_embed(common_script "" format.js elements.js plot.js image.js)
gcmeter_embed(report_script "" summary.js account.js memory.js resident.js contents.js allocation.js charts.js chart_view.js
              timelines.js distribution.js requests.js stops.js phases.js report.js)
gcmeter_embed(sheet_script "" sheet.js)
gcmeter_embed(comparison_script "" comparison.js)

file(WRITE ${PROJECT_BINARY_DIR}/page_assets.new "${page_source}")
file(COPY_FILE ${PROJECT_BINARY_DIR}/page_assets.new ${PROJECT_BINARY_DIR}/page_assets.cpp ONLY_IF_DIFFERENT)
target_sources(gcmeter_output PRIVATE ${PROJECT_BINARY_DIR}/page_assets.cpp)
set_source_files_properties(${PROJECT_BINARY_DIR}/page_assets.cpp PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
