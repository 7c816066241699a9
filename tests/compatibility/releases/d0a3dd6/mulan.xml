<?xml version="1.0" encoding="utf-8"?>
<labels xmlns="http://mulan.sourceforge.net/labels">
  <label name="sea"/>
  <label name="sun, hot"/>
  <label name="névé"/>
  <label name="fog"/>
</labels>
