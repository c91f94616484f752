# Bundles web/ with esbuild, and embeds the result in culprit_http. The build reaches the network
# only if node_modules is missing or older than the lock file; `npm ci` beforehand avoids that.

find_program(NPM npm REQUIRED)
set(web ${PROJECT_SOURCE_DIR}/web)
set(modules ${PROJECT_SOURCE_DIR}/node_modules)
set(bundle ${PROJECT_BINARY_DIR}/web)
file(GLOB web_sources CONFIGURE_DEPENDS ${web}/src/*)

add_custom_command(OUTPUT ${bundle}/app.js ${bundle}/app.css
  DEPENDS ${web_sources} ${PROJECT_SOURCE_DIR}/package-lock.json
  COMMAND test ${modules}/.package-lock.json -nt package-lock.json || ${NPM} ci --ignore-scripts --no-audit --no-fund
  COMMAND ${modules}/.bin/esbuild ${web}/src/app.tsx --bundle --minify --target=es2020
          --log-level=warning --outdir=${bundle}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMENT "Bundling the dashboard" VERBATIM)
add_custom_target(dashboard DEPENDS ${bundle}/app.js)
add_dependencies(culprit_http dashboard)

culprit_embed(culprit_http app_js ${bundle}/app.js)
culprit_embed(culprit_http app_css ${bundle}/app.css)
culprit_embed(culprit_http index_html ${web}/index.html)
culprit_embed(culprit_http icon_svg ${web}/icon.svg)
