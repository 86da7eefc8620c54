<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tfrecord">
    <comment>TFRecord file</comment>
    <icon name="recordscope"/>
    <glob pattern="*.tfrecord"/>
    <glob pattern="*.tfrecords"/>
    <glob pattern="*.tfrec"/>
    <glob pattern="*.tfr"/>
    <glob pattern="*.tfrecord.gz"/>
    <glob pattern="*.tfrecords.gz"/>
    <glob pattern="*.tfrecord-[0-9]*-of-[0-9]*"/>
  </mime-type>
</mime-info>
