<?xml version="1.0" encoding="UTF-8"?>
<Workbook>
  <Worksheet><Table>
    <Row><Cell><Data>ID</Data></Cell><Cell><Data>Text</Data></Cell></Row>
    <Row><Cell><Data>verse</Data></Cell><Cell><Data>fünf
sechs</Data></Cell></Row>
  </Table></Worksheet>
</Workbook>
