<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-lrviz-document">
    <comment>lrviz document</comment>
    <sub-class-of type="application/json"/>
    <icon name="lrviz"/>
    <glob pattern="*.lrviz"/>
  </mime-type>
  <mime-type type="application/x-lrviz-lesson">
    <comment>lrviz lesson</comment>
    <sub-class-of type="application/json"/>
    <icon name="lrviz"/>
    <glob pattern="*.lrlesson"/>
  </mime-type>
</mime-info>
