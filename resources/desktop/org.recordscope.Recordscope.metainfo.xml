<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.recordscope.Recordscope</id>
  <name>recordscope</name>
  <summary>Inspect TensorFlow's TFRecord files</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Opens any TFRecord dataset at once, with no set-up, and shows its records and pictures. It finds empty and
      mis-shaped features, traces a TensorFlow error to its record and its fix, and runs a SavedModel on chosen records.
    </p>
  </description>
  <launchable type="desktop-id">org.recordscope.Recordscope.desktop</launchable>
  <provides>
    <binary>recordscope</binary>
    <mediatype>application/x-tfrecord</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
