# Lists the files in the folder of findings, so that a new one needs no other change.
file(GLOB finding_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/analysis/diagnose/findings/*.cpp)
set(finding_list "")
foreach(file IN LISTS finding_files)
  cmake_path(GET file STEM code)
  string(APPEND finding_list "GCMETER_FINDING(${code})\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/layers/analysis/finding_list.inc CONTENT "${finding_list}" @ONLY)
