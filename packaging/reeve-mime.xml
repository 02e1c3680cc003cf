<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-reeve-scenario">
    <comment>Reeve scenario</comment>
    <sub-class-of type="application/json"/>
    <icon name="reeve"/>
    <glob pattern="*.reeve.json"/>
  </mime-type>
</mime-info>
