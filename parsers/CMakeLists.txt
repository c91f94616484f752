culprit_library(parsers . PkgConfig::re2 fmt::fmt ICU::uc)
