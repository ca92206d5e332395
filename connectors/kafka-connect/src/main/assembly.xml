<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>plugin</id>
  <formats>
    <format>zip</format>
  </formats>
  <files>
    <file>
      <source>../../cli/src/main/dist/NOTICE</source>
    </file>
    <file>
      <source>../../LICENSE</source>
    </file>
  </files>
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <!-- The worker brings these. -->
      <excludes>
        <exclude>org.apache.kafka:kafka-clients</exclude>
        <exclude>org.slf4j:slf4j-api</exclude>
      </excludes>
      <fileMode>0644</fileMode>
    </dependencySet>
  </dependencySets>
</assembly>
