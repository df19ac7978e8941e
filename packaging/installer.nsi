; The installer for one user, which needs no administrator. installer.py defines VERSION, FOLDER and INSTALLER.
Unicode true
; Debian's NSIS can make a 64-bit installer, and a 64-bit Wine runs no other.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!endif
SetCompressor /SOLID lzma
RequestExecutionLevel user
ManifestDPIAware true

!include MUI2.nsh
!include FileFunc.nsh
!include LogicLib.nsh
!include WinVer.nsh

!define WINDOW "$INSTDIR\percorrectw.exe"
!define CLASSES "Software\Classes"
!define DOCUMENT "percorrect.Document"
!define APPS_ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\percorrect"

Name "percorrect"
OutFile "${INSTALLER}"
BrandingText "percorrect ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\percorrect"
InstallDirRegKey HKCU "${APPS_ENTRY}" InstallLocation
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "percorrect"
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey FileDescription "percorrect installer"
VIAddVersionKey LegalCopyright "MIT licence"

!define MUI_ICON "${FOLDER}\percorrect.ico"
!define MUI_UNICON "${FOLDER}\percorrect.ico"
!define MUI_WELCOMEPAGE_TEXT "percorrect ranks AI models by what a correct answer costs.$\r$\n$\r$\n\
  It will be installed for you alone, in $INSTDIR.$\r$\n$\r$\n\
  It is free, under the MIT licence, and never uses the network."
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!define MUI_FINISHPAGE_RUN_TEXT "Open percorrect"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program cannot be opened for writing.
!macro WaitUntilClosed program
  ${DoWhile} ${FileExists} "$INSTDIR\${program}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL "percorrect is running. Close it, and try again." /SD IDCANCEL IDCANCEL`
      SetErrorLevel 2
      Quit
    ${EndIf}
  ${Loop}
!macroend

; Only what an installer put there, since the folder may hold the user's documents too.
!macro RemovePrograms
  !insertmacro WaitUntilClosed percorrectw.exe
  !insertmacro WaitUntilClosed percorrect.exe
  ${If} ${FileExists} "${WINDOW}"
    RMDir /r "$INSTDIR\_internal"
    RMDir /r "$INSTDIR\licences"
    Delete "$INSTDIR\percorrect.exe"
    Delete "${WINDOW}"
  ${EndIf}
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
    MessageBox MB_ICONSTOP "percorrect needs Windows 10 or newer." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Section
  ; An older version's libraries must not be loaded beside this one's.
  !insertmacro RemovePrograms
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}\percorrect\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"

  ; A shortcut starts in the current output folder.
  SetOutPath "$DOCUMENTS"
  CreateShortcut "$SMPROGRAMS\percorrect.lnk" "${WINDOW}"

  WriteRegStr HKCU "${CLASSES}\.percorrect" "" "${DOCUMENT}"
  WriteRegStr HKCU "${CLASSES}\${DOCUMENT}" "" "percorrect document"
  WriteRegStr HKCU "${CLASSES}\${DOCUMENT}\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "${CLASSES}\${DOCUMENT}\shell\open\command" "" '"${WINDOW}" "%1"'
  ${RefreshShellIcons}

  WriteRegStr HKCU "${APPS_ENTRY}" DisplayName "percorrect"
  WriteRegStr HKCU "${APPS_ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${APPS_ENTRY}" DisplayIcon "${WINDOW},0"
  WriteRegStr HKCU "${APPS_ENTRY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${APPS_ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${APPS_ENTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${APPS_ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${APPS_ENTRY}" NoRepair 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${APPS_ENTRY}" EstimatedSize $0
SectionEnd

Section Uninstall
  !insertmacro RemovePrograms
  Delete "$SMPROGRAMS\percorrect.lnk"
  ReadRegStr $0 HKCU "${CLASSES}\.percorrect" ""
  ${If} $0 == "${DOCUMENT}"
    DeleteRegKey HKCU "${CLASSES}\.percorrect"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES}\${DOCUMENT}"
  ${RefreshShellIcons}
  DeleteRegKey HKCU "${APPS_ENTRY}"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
SectionEnd
