Schließen Sie den Dokument.
Drücken Sie F3 um die Vorlage zu schließen.
Drücken Sie F10 um das Lesezeichen zu editieren.
Nur der Besitzer darf die Quelle exportieren.
Exportieren Sie den Rahmen innerhalb 6 Tage.
Editieren Sie den Tisch innerhalb 12 Tage.
Klicken Sie Info, um die Seite zu editieren.
Bewegen Sie den Kommentar.
Drücken Sie F8 um das Diagramm zu retten.
Wollen Sie den Kommentar Index öffnen?
Schließen Sie das Lesezeichen innerhalb 12 Tage.
Schließen Sie den Rahmen.
Wollen Sie die Schicht Atlas exportieren?
Nur der Besitzer darf den Dokument öffnen.
Kopieren Sie die Mappe innerhalb 10 Tage.
Editieren Sie die Schicht.
Wollen Sie die Vorlage {name} schließen?
Klicken Sie OK, um den Rahmen zu schließen.
Drücken Sie F3 um die Seite zu editieren.
Wollen Sie den Kommentar <i>Draft</i> editieren?
Klicken Sie Info, um das Bild zu editieren.
Wollen Sie das Diagramm Atlas kopieren?
Klicken Sie Info, um das Diagramm zu öffnen.
Drucken Sie das Lesezeichen innerhalb 8 Tage.
Sie können exportieren das Diagramm später.
Wollen Sie die Seite Studio editieren?
Nur der Besitzer darf den Rahmen schließen.
Klicken Sie OK, um die Quelle zu schließen.
Exportieren Sie den Rahmen innerhalb 3 Tage.
Öffnen Sie das Lesezeichen.
Nur der Besitzer darf die Quelle editieren.
Klicken Sie Start, um die Seite zu exportieren.
Klicken Sie OK, um das Diagramm zu schließen.
Exportieren Sie den Tisch innerhalb 10 Tage.
Retten Sie den Tisch Plan_2.
Nur der Besitzer darf den Rahmen bewegen.
Löschen Sie die Schicht innerhalb 6 Tage.
Sie können editieren den Kommentar später.
Wollen Sie die Schicht %s retten?
Editieren Sie die Akte.
Retten Sie den Rahmen.
Löschen Sie die Seite.
Klicken Sie Info, um den Tisch zu öffnen.
Drücken Sie F11 um das Bild zu editieren.
Drucken Sie den Dokument innerhalb 2 Tage.
Schließen Sie die Quelle <i>Draft</i>.
Sie können löschen die Mappe später.
Retten Sie die Akte.
Drücken Sie F9 um die Mappe zu kopieren.
Wollen Sie die Mappe Atlas schließen?
Bewegen Sie das Diagramm.
Sie können bewegen den Rahmen später.
Drucken Sie das Bild %1$s.
Drücken Sie F10 um den Rahmen zu editieren.
Exportieren Sie die Schicht Atlas.
Schließen Sie das Diagramm.
Kopieren Sie den Dokument innerhalb 5 Tage.
Sie können retten die Vorlage später.
Drücken Sie F6 um das Bild zu schließen.
Drücken Sie F7 um die Quelle zu editieren.
Kopieren Sie die Schicht <i>Draft</i>.
Schließen Sie die Seite Logo.
Retten Sie das Diagramm innerhalb 9 Tage.
Exportieren Sie den Dokument.
Drücken Sie F6 um den Rahmen zu kopieren.
Drücken Sie F6 um den Dokument zu editieren.
Wollen Sie den Kommentar {name} drucken?
Sie können bewegen das Lesezeichen später.
Wollen Sie die Quelle Studio retten?
Retten Sie das Diagramm <b>Report</b>.
Kopieren Sie die Akte innerhalb 12 Tage.
Klicken Sie OK, um die Vorlage zu exportieren.
Drücken Sie F8 um den Dokument zu drucken.
Öffnen Sie den Tisch innerhalb 3 Tage.
Nur der Besitzer darf die Mappe bewegen.
Kopieren Sie die Akte innerhalb 10 Tage.
Wollen Sie die Quelle Index öffnen?
Drücken Sie F3 um das Lesezeichen zu editieren.
Editieren Sie den Dokument innerhalb 10 Tage.
Wollen Sie die Seite Atlas schließen?
Sie können löschen den Dokument später.
Öffnen Sie die Quelle innerhalb 12 Tage.
Wollen Sie den Kommentar Logo öffnen?
Exportieren Sie den Rahmen innerhalb 3 Tage.
Nur der Besitzer darf das Lesezeichen kopieren.
Nur der Besitzer darf den Rahmen löschen.
Sie können schließen das Diagramm später.
Wollen Sie das Bild Logo schließen?
Schließen Sie die Quelle innerhalb 6 Tage.
Klicken Sie Start, um die Quelle zu exportieren.
Drucken Sie die Schicht Atlas.
Schließen Sie die Mappe.
Löschen Sie den Kommentar innerhalb 9 Tage.
Drucken Sie den Dokument.
Retten Sie den Kommentar.
Schließen Sie den Rahmen <i>Draft</i>.
Nur der Besitzer darf den Rahmen editieren.
Nur der Besitzer darf die Mappe löschen.
Klicken Sie Info, um die Schicht zu editieren.
Wollen Sie das Diagramm Plan_2 exportieren?
