culprit_library(parsers . PkgConfig::re2 fmt::fmt ICU::uc)
file(GLOB parts CONFIGURE_DEPENDS text/*.cpp layout/*.cpp readers/*.cpp)
target_sources(culprit_parsers PRIVATE ${parts})
