<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0"
          xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>package</id>
  <baseDirectory>${package.folder}</baseDirectory>

  <componentDescriptors>
    <componentDescriptor>common.xml</componentDescriptor>
  </componentDescriptors>

  <files>
    <file>
      <source>../runner/${build.folder}/lakespec-runner.jar</source>
      <outputDirectory>share</outputDirectory>
    </file>
  </files>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <scope>runtime</scope>
      <fileMode>0644</fileMode>
    </dependencySet>
  </dependencySets>
</assembly>
