<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0"
          xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <!-- Catalyst's catalog needs Hadoop's Configuration and Path. The whole of Hadoop would add 49 MB to the offline package. -->
  <id>hadoop</id>
  <includeBaseDirectory>false</includeBaseDirectory>
  <dependencySets>
    <dependencySet>
      <useProjectArtifact>false</useProjectArtifact>
      <includes>
        <include>org.apache.hadoop:*</include>
      </includes>
      <unpack>true</unpack>
      <unpackOptions>
        <includes>
          <include>*.xml</include>
          <include>*.properties</include>
          <include>META-INF/LICENSE*</include>
          <include>META-INF/NOTICE*</include>
          <include>META-INF/services/*shaded.javax.xml*</include>
          <include>META-INF/services/*stax2*</include>
          <include>org/apache/hadoop/*.class</include>
          <include>org/apache/hadoop/classification/**</include>
          <include>org/apache/hadoop/conf/**</include>
          <include>org/apache/hadoop/fs/**</include>
          <include>org/apache/hadoop/io/**</include>
          <include>org/apache/hadoop/mapreduce/*.class</include>
          <include>org/apache/hadoop/net/**</include>
          <include>org/apache/hadoop/security/**</include>
          <include>org/apache/hadoop/util/**</include>
          <include>org/apache/hadoop/thirdparty/com/google/common/**</include>
          <include>org/apache/hadoop/shaded/com/ctc/**</include>
          <include>org/apache/hadoop/shaded/org/codehaus/stax2/**</include>
          <include>org/apache/hadoop/shaded/org/apache/commons/collections*/**</include>
          <include>org/apache/hadoop/shaded/org/apache/commons/lang3/**</include>
        </includes>
      </unpackOptions>
    </dependencySet>
  </dependencySets>
</assembly>
