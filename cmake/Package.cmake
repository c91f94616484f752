# The Debian package, which `./run package` makes with CPack. docs/install.md lists its contents.

set(CPACK_PACKAGE_CONTACT "culprit maintainers <culprit@example.org>" CACHE STRING "The package's Maintainer field")
set(deploy ${PROJECT_SOURCE_DIR}/deploy)
set(made ${PROJECT_BINARY_DIR}/debian)
set(doc usr/share/doc/culprit)

add_custom_command(OUTPUT ${made}/culprit.toml DEPENDS ${deploy}/llvm.toml
  COMMAND sed "s/^# data = /data = /" ${deploy}/llvm.toml > ${made}/culprit.toml VERBATIM)
add_custom_command(OUTPUT ${made}/culprit.1.gz DEPENDS ${deploy}/debian/culprit.1
  COMMAND gzip -9n < ${deploy}/debian/culprit.1 > ${made}/culprit.1.gz VERBATIM)
string(TIMESTAMP today "%a, %d %b %Y 00:00:00 +0000" UTC)
configure_file(${deploy}/debian/changelog.in ${made}/changelog @ONLY)
add_custom_command(OUTPUT ${made}/changelog.gz DEPENDS ${made}/changelog
  COMMAND gzip -9nkf ${made}/changelog VERBATIM)
# Preact is compiled in, and its licence asks for its notice to go along.
add_custom_command(OUTPUT ${made}/copyright DEPENDS ${deploy}/debian/copyright dashboard_bundle
  COMMAND cat ${deploy}/debian/copyright ${PROJECT_SOURCE_DIR}/node_modules/preact/LICENSE
          > ${made}/copyright VERBATIM)
add_custom_target(package_files ALL
  DEPENDS ${made}/culprit.toml ${made}/culprit.1.gz ${made}/changelog.gz ${made}/copyright)

install(TARGETS culprit DESTINATION usr/bin)
install(FILES ${made}/culprit.toml DESTINATION etc/culprit)
install(FILES ${deploy}/secrets.env DESTINATION etc/culprit PERMISSIONS OWNER_READ OWNER_WRITE)
install(FILES ${deploy}/culprit.service DESTINATION lib/systemd/system)
install(FILES ${made}/culprit.1.gz DESTINATION usr/share/man/man1)
install(FILES ${deploy}/debian/lintian-overrides DESTINATION usr/share/lintian/overrides
  RENAME culprit)
# The manual keeps the checkout's layout, so that its links work.
install(FILES README.md CHANGELOG.md ${made}/changelog.gz ${made}/copyright DESTINATION ${doc})
install(DIRECTORY docs DESTINATION ${doc})
install(DIRECTORY deploy DESTINATION ${doc} PATTERN debian EXCLUDE)
install(DIRECTORY server/config DESTINATION ${doc}/server FILES_MATCHING PATTERN *.toml)

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGING_INSTALL_PREFIX /)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "triage of failed builds on LLVM's Buildbot")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "\
It reads every failed build of a Buildbot, and says what broke and which
commit broke it, or that none did. It has a command line, and a daemon with
a dashboard and a REST API. The daemon is not started on installation.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "adduser, ca-certificates, git (>= 1:2.32)")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
foreach(name conffiles postinst prerm postrm)
  list(APPEND CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${deploy}/debian/${name})
endforeach()
include(CPack)
