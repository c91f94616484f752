find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

add_custom_target(tests)

# culprit_test(FOLDER LIBRARY...): the .cpp files in FOLDER, as the test program FOLDER_test.
function(culprit_test folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_test ${sources})
  target_link_libraries(${folder}_test PRIVATE ${ARGN} GTest::gtest_main GTest::gmock rapidcheck)
  target_compile_definitions(${folder}_test PRIVATE CULPRIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(${folder}_test PRIVATE -O0) # Compiles three times as fast.
  add_test(NAME ${folder} COMMAND ${folder}_test --gtest_brief=1)
  set_tests_properties(${folder} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
  add_dependencies(tests ${folder}_test)
endfunction()

culprit_test(parsers culprit_cli)
add_subdirectory(fuzz)
culprit_test(storage culprit_storage)
culprit_test(git culprit_git)
culprit_test(triage culprit_config culprit_git)
culprit_test(pipeline culprit_bisect_run culprit_demo)
culprit_test(http culprit_http)

add_executable(ranking_probe bench/ranking/probe.cpp)
target_link_libraries(ranking_probe PRIVATE culprit_pipeline culprit_config)
add_dependencies(tests ranking_probe)

add_executable(bisect_trials bench/bisect/trials.cpp)
target_link_libraries(bisect_trials PRIVATE culprit_bisect_run)
add_dependencies(tests bisect_trials)

find_program(NODE node REQUIRED)
file(GLOB scenarios CONFIGURE_DEPENDS e2e/*.test.js)
foreach(scenario ${scenarios})
  get_filename_component(name ${scenario} NAME_WE)
  add_test(NAME e2e_${name} COMMAND ${NODE} --test-reporter=spec ${scenario})
  set_tests_properties(e2e_${name} PROPERTIES ENVIRONMENT "CULPRIT=$<TARGET_FILE:culprit>" TIMEOUT 600)
endforeach()
add_dependencies(tests package_files)
