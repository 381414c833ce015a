appId: app.satchel.desktop
productName: Satchel
artifactName: ${name}-${version}-${os}-${arch}.${ext}
directories:
  output: release
  buildResources: resources
files:
  - dist/{cli,node,preload,renderer}/**
  - resources/icon.png
  - '!node_modules/better-sqlite3/{deps,src}/**'
  # The package depends on these for its types alone.
  - '!node_modules/{@types,undici-types,yaml,zod}/**'
asarUnpack:
  - '**/*.node'
# better-sqlite3's prebuilt N-API binary loads in Electron as it is.
npmRebuild: false
electronLanguages: [en, en-US]
# docs/security.md says why the first two are on.
electronFuses:
  runAsNode: true
  enableNodeCliInspectArguments: true
  enableNodeOptionsEnvironmentVariable: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true
mac:
  target: [dmg, zip]
  category: public.app-category.developer-tools
  icon: resources/icon.icns
  identity: null
win:
  target: [nsis, zip]
  icon: resources/icon.ico
linux:
  # No AppImage: its path changes with every start, and Hermes has to find the app while it is closed.
  target: [tar.gz]
  executableName: satchel
  category: Development
  icon: resources/icon.png
