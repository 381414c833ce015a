appId: app.satchel.desktop
productName: Satchel
directories:
  output: release
  buildResources: resources
files:
  - dist/{cli,node,preload,renderer}/**
  - resources/icon.png
  - '!node_modules/better-sqlite3/{deps,src}/**'
asarUnpack:
  - '**/*.node'
# better-sqlite3's prebuilt N-API binary loads in Electron as it is.
npmRebuild: false
linux:
  executableName: satchel
  category: Development
  icon: resources/icon.png
