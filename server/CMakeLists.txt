culprit_library(cli cli culprit_records CLI11::CLI11 LibArchive::LibArchive)

add_executable(culprit main.cpp)
target_link_libraries(culprit PRIVATE culprit_cli)
