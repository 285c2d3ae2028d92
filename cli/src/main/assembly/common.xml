<?xml version="1.0" encoding="UTF-8"?>
<!-- What the full package and the offline one both hold. -->
<component xmlns="http://maven.apache.org/ASSEMBLY-COMPONENT/2.2.0">
  <files>
    <file>
      <source>src/main/launcher/lakespec</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
      <lineEnding>unix</lineEnding>
    </file>
    <file>
      <source>src/main/launcher/lakespec.cmd</source>
      <outputDirectory>bin</outputDirectory>
      <lineEnding>windows</lineEnding>
    </file>
    <file>
      <source>src/main/launcher/jvm.options</source>
      <outputDirectory>lib</outputDirectory>
    </file>
    <file>
      <source>../LICENSE</source>
    </file>
    <file>
      <source>../README.md</source>
    </file>
  </files>

  <fileSets>
    <fileSet>
      <directory>../docs</directory>
      <outputDirectory>docs</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>../editors</directory>
      <outputDirectory>share/editors</outputDirectory>
      <excludes>
        <exclude>**/node_modules/**</exclude>
        <exclude>**/*.vsix</exclude>
      </excludes>
    </fileSet>
    <fileSet>
      <directory>${project.build.directory}/completion</directory>
      <outputDirectory>share/completion</outputDirectory>
    </fileSet>
  </fileSets>
</component>
