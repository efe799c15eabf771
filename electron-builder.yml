# `npm run package` builds the app for the platform that it runs on, into release/.
appId: app.spanlab
productName: Spanlab
directories:
  output: release
files:
  - bin
  - dist
  - LICENSE
# `files` drops C++ sources, and the TensorFlow binding is compiled from these on first use.
extraResources:
  from: dist/tfjs-binding
  to: app/dist/tfjs-binding
extraMetadata:
  main: dist/electron/main.js
# Trainers, Python and the compiler read these files, and none of them can see into an archive.
asar: false
# Every native module is built for Node-API, and so serves Electron and Node alike.
npmRebuild: false
beforePack: scripts/package-hooks.ts
afterPack: scripts/package-hooks.ts
publish: null
icon: renderer/icon.svg

# No AppImage: its files vanish when it quits, and trainers outlive the window.
linux:
  target: tar.gz
  category: Science
mac:
  target: dmg
  category: public.app-category.education
win:
  target: nsis
