<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0"
          xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>package</id>
  <baseDirectory>${package.folder}</baseDirectory>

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
      <source>../runner/${build.folder}/lakespec-runner.jar</source>
      <outputDirectory>share</outputDirectory>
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

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <scope>runtime</scope>
      <fileMode>0644</fileMode>
    </dependencySet>
  </dependencySets>
</assembly>
