@echo off
rem Runs Lakespec from its package on Windows.
setlocal
set "LAKESPEC_LIB=%~dp0..\lib"
set "LAKESPEC_JAVA=java"
if defined JAVA_HOME set "LAKESPEC_JAVA=%JAVA_HOME%\bin\java"
set "LAKESPEC_CLASS_PATH=%LAKESPEC_LIB%\*"
if defined LAKESPEC_JARS set "LAKESPEC_CLASS_PATH=%LAKESPEC_CLASS_PATH%;%LAKESPEC_JARS%"

"%LAKESPEC_JAVA%" "@%LAKESPEC_LIB%\jvm.options" %LAKESPEC_OPTS% -cp "%LAKESPEC_CLASS_PATH%" dev.lakespec.cli.Main %*
if %ERRORLEVEL% equ 9009 (
  echo error: Lakespec needs Java 17 or newer; put it on the PATH, or set JAVA_HOME 1>&2
  exit /b 1
)
exit /b %ERRORLEVEL%
