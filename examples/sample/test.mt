Wollen Sie die Mappe {name} exportieren?
Drucken Sie das Lesezeichen innerhalb 9 Tage.
Öffnen Sie das Bild innerhalb 9 Tage.
Klicken Sie Info, um die Vorlage zu retten.
Editieren Sie den Kommentar.
Klicken Sie Info, um das Bild zu öffnen.
Nur der Besitzer darf den Dokument drucken.
Klicken Sie Info, um das Lesezeichen zu exportieren.
Schließen Sie die Schicht Plan_2.
Drucken Sie den Dokument innerhalb 7 Tage.
Nur der Besitzer darf das Diagramm editieren.
Nur der Besitzer darf den Tisch bewegen.
Drücken Sie F12 um den Dokument zu kopieren.
Löschen Sie das Lesezeichen %1$s.
Nur der Besitzer darf die Quelle öffnen.
Löschen Sie den Kommentar innerhalb 2 Tage.
Drucken Sie das Lesezeichen.
Kopieren Sie den Dokument innerhalb 10 Tage.
Wollen Sie den Kommentar Studio editieren?
Sie können editieren den Dokument später.
Nur der Besitzer darf das Diagramm kopieren.
Kopieren Sie die Seite innerhalb 10 Tage.
Drücken Sie F7 um die Seite zu öffnen.
Sie können retten das Diagramm später.
Öffnen Sie die Mappe <i>Draft</i>.
Klicken Sie Start, um den Rahmen zu retten.
Wollen Sie die Mappe Studio löschen?
Sie können schließen den Kommentar später.
Drücken Sie F9 um die Seite zu exportieren.
Bewegen Sie den Rahmen innerhalb 2 Tage.
Wollen Sie die Quelle <b>Report</b> editieren?
Öffnen Sie den Tisch.
Sie können editieren die Seite später.
Nur der Besitzer darf den Tisch editieren.
Drücken Sie F8 um den Kommentar zu bewegen.
Klicken Sie OK, um die Akte zu schließen.
Wollen Sie die Quelle %1$s löschen?
Sie können editieren die Akte später.
Nur der Besitzer darf die Schicht editieren.
Drücken Sie F8 um die Mappe zu drucken.
Klicken Sie Start, um die Seite zu retten.
Nur der Besitzer darf die Akte kopieren.
Drucken Sie die Schicht.
Drücken Sie F11 um das Bild zu drucken.
Kopieren Sie den Dokument innerhalb 12 Tage.
Klicken Sie Info, um die Mappe zu öffnen.
Sie können drucken den Dokument später.
Wollen Sie den Rahmen Plan_2 kopieren?
Klicken Sie Start, um das Diagramm zu exportieren.
Öffnen Sie den Rahmen {name}.
Sie können löschen das Diagramm später.
Editieren Sie die Mappe innerhalb 3 Tage.
Wollen Sie den Rahmen <b>Report</b> schließen?
Nur der Besitzer darf den Rahmen retten.
Bewegen Sie die Mappe.
Klicken Sie OK, um das Lesezeichen zu bewegen.
Sie können drucken den Kommentar später.
Editieren Sie das Lesezeichen innerhalb 3 Tage.
Nur der Besitzer darf den Rahmen retten.
Öffnen Sie die Akte.
Nur der Besitzer darf das Bild kopieren.
Drücken Sie F3 um die Vorlage zu exportieren.
Nur der Besitzer darf den Kommentar kopieren.
Klicken Sie Info, um den Rahmen zu drucken.
Wollen Sie die Mappe <b>Report</b> exportieren?
Drücken Sie F12 um den Tisch zu bewegen.
Sie können schließen den Rahmen später.
Drucken Sie den Tisch <b>Report</b>.
Editieren Sie den Rahmen %s.
Kopieren Sie den Rahmen.
Kopieren Sie den Dokument Index.
Sie können löschen die Schicht später.
Editieren Sie die Quelle {name}.
Klicken Sie OK, um die Schicht zu editieren.
Klicken Sie Info, um die Schicht zu schließen.
Drucken Sie die Quelle.
Nur der Besitzer darf das Lesezeichen bewegen.
Drücken Sie F2 um die Schicht zu schließen.
Öffnen Sie die Vorlage innerhalb 2 Tage.
Sie können löschen die Vorlage später.
Bewegen Sie die Vorlage innerhalb 6 Tage.
Klicken Sie OK, um die Seite zu öffnen.
Nur der Besitzer darf den Kommentar drucken.
Wollen Sie den Kommentar Logo drucken?
Drücken Sie F3 um die Schicht zu editieren.
Wollen Sie das Diagramm <b>Report</b> editieren?
Nur der Besitzer darf die Vorlage retten.
Löschen Sie die Schicht innerhalb 11 Tage.
Bewegen Sie die Seite.
Sie können öffnen den Dokument später.
Retten Sie den Rahmen <i>Draft</i>.
Drucken Sie die Seite {name}.
Sie können exportieren den Rahmen später.
Klicken Sie Start, um die Mappe zu bewegen.
Schließen Sie den Kommentar Studio.
Editieren Sie den Tisch.
Drucken Sie den Kommentar.
Wollen Sie die Schicht Plan_2 editieren?
Wollen Sie das Diagramm <b>Report</b> exportieren?
Nur der Besitzer darf das Bild retten.
