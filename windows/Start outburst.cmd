@echo off
title outburst
"%~dp0python\python.exe" -I -m outburst serve %*
rem A crash ends with a negative code, which "if errorlevel 1" would miss.
if %errorlevel% neq 0 pause
