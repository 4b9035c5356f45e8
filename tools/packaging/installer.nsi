; Installs for one user, without an administrator. windows.py defines VERSION, PROGRAM, ICON and OUTPUT.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

Name "Winnow"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Winnow"

!include MUI2.nsh
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\winnow-gui.exe"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Winnow"

!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Czech

LangString IS_RUNNING ${LANG_ENGLISH} "Winnow is running. Quit it and try again."
LangString IS_RUNNING ${LANG_CZECH} "Winnow běží. Ukončete ho a zkuste to znovu."

; Windows does not delete a running program, so its libraries go only after it has.
!macro REMOVE_PROGRAM
  retry:
  ClearErrors
  Delete "$INSTDIR\winnow-gui.exe"
  Delete "$INSTDIR\winnow.exe"
  IfErrors 0 removed
  MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(IS_RUNNING)" /SD IDCANCEL IDRETRY retry
  Abort
  removed:
  RMDir /r "$INSTDIR\_internal"
!macroend

Section
  !insertmacro REMOVE_PROGRAM
  SetOutPath "$INSTDIR"
  File /r "${PROGRAM}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Winnow.lnk" "$INSTDIR\winnow-gui.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "Winnow"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\winnow-gui.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

; The user's library is in another folder, and stays.
Section Uninstall
  !insertmacro REMOVE_PROGRAM
  Delete "$INSTDIR\LICENCES.txt"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Winnow.lnk"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
