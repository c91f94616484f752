# Bundles web/ with esbuild, and embeds the result in culprit_http. The build reaches the network
# only if node_modules is missing or older than the lock file; `npm ci` beforehand avoids that.
#
# The program needs only esbuild and Preact. The linters' and the tests' packages take 550 MB, so
# they come with the targets `dashboard` and `tests`, and are kept current once they are there.

find_program(NPM npm REQUIRED)
set(web ${PROJECT_SOURCE_DIR}/web)
set(modules ${PROJECT_SOURCE_DIR}/node_modules)
set(bundle ${PROJECT_BINARY_DIR}/web)
file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS ${web}/src/*)

set(npm_ci ${NPM} ci --ignore-scripts --no-audit --no-fund)
set(is_current test ${modules}/.package-lock.json -nt package-lock.json)
set(tool ${modules}/playwright-core)

add_custom_command(OUTPUT ${bundle}/app.js ${bundle}/app.css
  DEPENDS ${web_sources} ${PROJECT_SOURCE_DIR}/package-lock.json
  COMMAND ${is_current} || test -d ${tool} || ${npm_ci} --omit=dev
  COMMAND ${is_current} || ${npm_ci} --include=dev
  COMMAND ${modules}/.bin/esbuild ${web}/src/app.tsx --bundle --minify --target=es2020
          --log-level=warning --outdir=${bundle}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMENT "Bundling the dashboard" VERBATIM)
add_custom_target(dashboard_bundle DEPENDS ${bundle}/app.js)
add_dependencies(culprit_http dashboard_bundle)

add_custom_target(dashboard COMMAND test -d ${tool} || ${npm_ci} --include=dev
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMENT "Checking the tests' npm packages" VERBATIM)
add_dependencies(dashboard dashboard_bundle)
if(CULPRIT_TESTS) # That target is defined later.
  cmake_language(DEFER DIRECTORY ${PROJECT_SOURCE_DIR} CALL add_dependencies tests dashboard)
endif()

culprit_embed(culprit_http app_js ${bundle}/app.js)
culprit_embed(culprit_http app_css ${bundle}/app.css)
culprit_embed(culprit_http index_html ${web}/index.html)
culprit_embed(culprit_http icon_svg ${web}/icon.svg)
culprit_embed(culprit_http schemas_json ${PROJECT_SOURCE_DIR}/server/http/schemas.json)
