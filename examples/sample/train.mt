Drücken Sie F5 um das Diagramm zu exportieren.
Drücken Sie F2 um die Quelle zu schließen.
Wollen Sie die Quelle <b>Report</b> drucken?
Wollen Sie den Tisch Atlas bewegen?
Editieren Sie den Dokument.
Wollen Sie die Seite {name} schließen?
Nur der Besitzer darf den Rahmen exportieren.
Sie können exportieren die Quelle später.
Drücken Sie F4 um den Dokument zu löschen.
Nur der Besitzer darf die Seite kopieren.
Wollen Sie den Tisch %1$s retten?
Sie können retten den Kommentar später.
Wollen Sie das Bild <b>Report</b> kopieren?
Klicken Sie Start, um die Mappe zu drucken.
Drücken Sie F12 um den Rahmen zu editieren.
Drücken Sie F2 um den Rahmen zu löschen.
Retten Sie den Rahmen.
Drücken Sie F3 um den Tisch zu schließen.
Löschen Sie die Mappe.
Klicken Sie Info, um die Mappe zu kopieren.
Drücken Sie F2 um die Mappe zu kopieren.
Editieren Sie die Mappe innerhalb 11 Tage.
Drucken Sie den Rahmen innerhalb 11 Tage.
Editieren Sie die Vorlage.
Klicken Sie OK, um das Bild zu schließen.
Wollen Sie den Dokument <i>Draft</i> schließen?
Kopieren Sie die Quelle Index.
Drücken Sie F12 um den Dokument zu editieren.
Schließen Sie die Vorlage.
Drücken Sie F9 um den Rahmen zu löschen.
Löschen Sie die Mappe innerhalb 8 Tage.
Öffnen Sie den Dokument.
Öffnen Sie die Seite {name}.
Kopieren Sie den Rahmen innerhalb 11 Tage.
Nur der Besitzer darf die Akte retten.
Drücken Sie F11 um den Dokument zu schließen.
Nur der Besitzer darf das Diagramm drucken.
Drücken Sie F5 um das Diagramm zu löschen.
Drücken Sie F2 um das Bild zu kopieren.
Bewegen Sie die Vorlage.
Wollen Sie das Lesezeichen Atlas kopieren?
Sie können kopieren die Akte später.
Klicken Sie Start, um das Bild zu löschen.
Klicken Sie OK, um den Rahmen zu kopieren.
Retten Sie den Dokument innerhalb 8 Tage.
Sie können öffnen die Schicht später.
Wollen Sie die Schicht {name} löschen?
Editieren Sie die Akte innerhalb 10 Tage.
Sie können drucken den Rahmen später.
Sie können bewegen die Schicht später.
Klicken Sie Info, um das Bild zu drucken.
Klicken Sie Info, um die Quelle zu editieren.
Bewegen Sie den Tisch Studio.
Retten Sie das Bild.
Nur der Besitzer darf die Akte editieren.
Wollen Sie die Seite <b>Report</b> schließen?
Sie können kopieren den Dokument später.
Löschen Sie den Dokument innerhalb 12 Tage.
Nur der Besitzer darf das Diagramm schließen.
Wollen Sie das Diagramm Logo löschen?
Drücken Sie F3 um den Rahmen zu löschen.
Sie können schließen die Schicht später.
Klicken Sie OK, um den Dokument zu bewegen.
Nur der Besitzer darf das Bild drucken.
Sie können öffnen das Lesezeichen später.
Löschen Sie den Kommentar innerhalb 8 Tage.
Löschen Sie den Rahmen innerhalb 6 Tage.
Wollen Sie den Tisch <i>Draft</i> exportieren?
Kopieren Sie die Vorlage %s.
Kopieren Sie die Akte.
Bewegen Sie die Mappe {name}.
Klicken Sie Info, um den Dokument zu editieren.
Klicken Sie Info, um das Diagramm zu bewegen.
Wollen Sie die Quelle <i>Draft</i> öffnen?
Exportieren Sie den Kommentar innerhalb 5 Tage.
Wollen Sie die Akte <i>Draft</i> löschen?
Bewegen Sie den Rahmen innerhalb 10 Tage.
Löschen Sie den Kommentar Atlas.
Nur der Besitzer darf das Lesezeichen öffnen.
Drücken Sie F5 um den Tisch zu retten.
Klicken Sie OK, um das Diagramm zu editieren.
Klicken Sie Start, um den Tisch zu kopieren.
Öffnen Sie die Seite.
Wollen Sie die Seite Studio öffnen?
Bewegen Sie die Mappe innerhalb 10 Tage.
Wollen Sie das Bild <i>Draft</i> schließen?
Nur der Besitzer darf die Akte bewegen.
Drücken Sie F11 um das Lesezeichen zu löschen.
Wollen Sie die Mappe Studio kopieren?
Retten Sie die Vorlage.
Kopieren Sie die Mappe.
Kopieren Sie den Kommentar.
Editieren Sie das Diagramm Studio.
Kopieren Sie die Schicht.
Kopieren Sie das Diagramm innerhalb 7 Tage.
Drücken Sie F6 um die Akte zu retten.
Wollen Sie die Vorlage <b>Report</b> retten?
Löschen Sie die Mappe innerhalb 4 Tage.
Wollen Sie den Tisch Plan_2 drucken?
Kopieren Sie den Dokument Plan_2.
Sie können exportieren die Akte später.
Drücken Sie F2 um das Bild zu löschen.
Drucken Sie die Schicht innerhalb 2 Tage.
Sie können editieren die Vorlage später.
Klicken Sie Start, um das Lesezeichen zu öffnen.
Drücken Sie F9 um den Tisch zu öffnen.
Sie können editieren den Rahmen später.
Löschen Sie den Dokument %s.
Klicken Sie OK, um die Seite zu schließen.
Drücken Sie F9 um den Rahmen zu bewegen.
Sie können schließen den Tisch später.
Nur der Besitzer darf den Rahmen öffnen.
Kopieren Sie das Diagramm innerhalb 2 Tage.
Editieren Sie den Tisch innerhalb 3 Tage.
Nur der Besitzer darf die Vorlage exportieren.
Wollen Sie den Rahmen Plan_2 schließen?
Bewegen Sie das Diagramm innerhalb 12 Tage.
Drücken Sie F12 um das Diagramm zu öffnen.
Bewegen Sie den Rahmen.
Wollen Sie die Vorlage %s öffnen?
Retten Sie den Kommentar <b>Report</b>.
Drücken Sie F6 um den Tisch zu öffnen.
Drücken Sie F10 um den Rahmen zu schließen.
Nur der Besitzer darf das Lesezeichen retten.
Drucken Sie die Vorlage.
Drucken Sie das Bild innerhalb 5 Tage.
Wollen Sie die Quelle Studio kopieren?
Nur der Besitzer darf die Seite löschen.
Kopieren Sie den Dokument innerhalb 2 Tage.
Schließen Sie die Vorlage <i>Draft</i>.
Schließen Sie die Akte innerhalb 12 Tage.
Drucken Sie den Dokument %1$s.
Wollen Sie das Bild Studio kopieren?
Öffnen Sie den Kommentar.
Öffnen Sie die Vorlage.
Klicken Sie Start, um den Rahmen zu schließen.
Wollen Sie den Tisch Studio löschen?
Klicken Sie OK, um den Dokument zu exportieren.
Öffnen Sie die Mappe innerhalb 7 Tage.
Löschen Sie das Lesezeichen Studio.
Wollen Sie das Lesezeichen <b>Report</b> retten?
Sie können exportieren die Mappe später.
Wollen Sie den Rahmen {name} öffnen?
Klicken Sie Start, um das Lesezeichen zu drucken.
Klicken Sie OK, um die Akte zu retten.
Wollen Sie den Dokument %1$s bewegen?
Wollen Sie das Lesezeichen <b>Report</b> drucken?
Retten Sie den Tisch Logo.
Wollen Sie den Rahmen Atlas kopieren?
Drücken Sie F10 um die Schicht zu schließen.
Sie können editieren das Diagramm später.
Klicken Sie Start, um den Rahmen zu kopieren.
Wollen Sie die Mappe {name} bewegen?
Klicken Sie Info, um den Kommentar zu kopieren.
Drücken Sie F10 um den Rahmen zu retten.
Wollen Sie die Vorlage {name} drucken?
Drücken Sie F5 um die Vorlage zu bewegen.
Klicken Sie OK, um den Rahmen zu öffnen.
Klicken Sie OK, um den Rahmen zu editieren.
Klicken Sie OK, um die Mappe zu schließen.
Exportieren Sie das Diagramm innerhalb 10 Tage.
Wollen Sie den Tisch <b>Report</b> drucken?
Exportieren Sie die Schicht.
Drücken Sie F4 um die Mappe zu drucken.
Klicken Sie Start, um die Vorlage zu kopieren.
Kopieren Sie den Tisch.
Kopieren Sie das Diagramm.
Sie können retten die Seite später.
Wollen Sie die Vorlage <i>Draft</i> kopieren?
Drücken Sie F3 um das Bild zu retten.
Drücken Sie F3 um die Akte zu löschen.
Wollen Sie das Diagramm Logo schließen?
Löschen Sie den Rahmen.
Drucken Sie das Bild innerhalb 2 Tage.
Nur der Besitzer darf die Vorlage schließen.
Sie können löschen den Rahmen später.
Drücken Sie F3 um den Dokument zu drucken.
Nur der Besitzer darf die Quelle drucken.
Retten Sie die Quelle %s.
Nur der Besitzer darf das Bild öffnen.
Nur der Besitzer darf die Schicht kopieren.
Drücken Sie F3 um den Tisch zu löschen.
Drücken Sie F9 um die Vorlage zu kopieren.
Nur der Besitzer darf die Akte drucken.
Sie können editieren das Lesezeichen später.
Exportieren Sie die Seite innerhalb 5 Tage.
Wollen Sie den Kommentar Plan_2 löschen?
Editieren Sie das Bild innerhalb 7 Tage.
Retten Sie die Mappe.
Sie können bewegen die Seite später.
Kopieren Sie den Rahmen innerhalb 9 Tage.
Drucken Sie den Dokument <i>Draft</i>.
Drücken Sie F7 um die Quelle zu retten.
Nur der Besitzer darf den Rahmen bewegen.
Bewegen Sie die Schicht Index.
Nur der Besitzer darf den Dokument löschen.
Sie können drucken die Vorlage später.
Sie können retten die Mappe später.
Sie können editieren den Rahmen später.
Exportieren Sie das Bild.
Wollen Sie den Kommentar Index bewegen?
Löschen Sie die Seite Logo.
Retten Sie den Dokument Index.
Nur der Besitzer darf den Kommentar editieren.
Sie können editieren den Tisch später.
Kopieren Sie das Lesezeichen.
Kopieren Sie die Akte innerhalb 2 Tage.
Schließen Sie den Tisch innerhalb 7 Tage.
Löschen Sie den Kommentar innerhalb 7 Tage.
Drücken Sie F8 um die Vorlage zu drucken.
Drücken Sie F3 um das Bild zu drucken.
Löschen Sie den Dokument %1$s.
Editieren Sie den Rahmen innerhalb 4 Tage.
Klicken Sie OK, um die Schicht zu löschen.
Editieren Sie die Seite <i>Draft</i>.
Drücken Sie F8 um die Vorlage zu kopieren.
Drücken Sie F4 um das Lesezeichen zu löschen.
Sie können exportieren den Dokument später.
Drücken Sie F4 um die Quelle zu löschen.
Öffnen Sie die Seite innerhalb 7 Tage.
Klicken Sie OK, um den Tisch zu öffnen.
Klicken Sie Start, um die Mappe zu retten.
Editieren Sie die Seite %1$s.
Sie können kopieren das Bild später.
Editieren Sie den Rahmen innerhalb 8 Tage.
Sie können drucken den Tisch später.
Wollen Sie das Bild %s löschen?
Kopieren Sie das Lesezeichen innerhalb 12 Tage.
Drücken Sie F11 um die Mappe zu drucken.
Löschen Sie den Rahmen.
Nur der Besitzer darf den Kommentar öffnen.
Exportieren Sie die Mappe innerhalb 3 Tage.
Editieren Sie die Schicht <i>Draft</i>.
Drücken Sie F9 um die Seite zu retten.
Drücken Sie F5 um die Mappe zu retten.
Retten Sie die Quelle Logo.
Klicken Sie Start, um die Mappe zu schließen.
Schließen Sie den Dokument innerhalb 11 Tage.
Exportieren Sie den Rahmen.
Drücken Sie F5 um das Lesezeichen zu exportieren.
Wollen Sie den Dokument Index löschen?
Editieren Sie den Kommentar innerhalb 12 Tage.
Klicken Sie Start, um den Rahmen zu öffnen.
Kopieren Sie das Diagramm %1$s.
Wollen Sie die Schicht Plan_2 retten?
Exportieren Sie die Seite.
Drücken Sie F7 um die Schicht zu öffnen.
Exportieren Sie das Lesezeichen <i>Draft</i>.
Wollen Sie die Quelle Plan_2 editieren?
Kopieren Sie die Mappe %s.
Nur der Besitzer darf die Mappe exportieren.
Löschen Sie den Tisch.
Editieren Sie die Mappe.
Drücken Sie F5 um die Quelle zu bewegen.
Wollen Sie die Vorlage Plan_2 drucken?
Bewegen Sie die Akte.
Retten Sie das Bild innerhalb 6 Tage.
Sie können drucken die Schicht später.
Exportieren Sie das Diagramm <b>Report</b>.
Wollen Sie die Schicht Logo editieren?
Schließen Sie die Seite.
Sie können bewegen die Quelle später.
Wollen Sie die Quelle Index bewegen?
Sie können kopieren die Seite später.
Editieren Sie das Bild innerhalb 12 Tage.
Löschen Sie das Diagramm innerhalb 2 Tage.
Wollen Sie das Bild Atlas bewegen?
Wollen Sie die Seite %1$s bewegen?
Drücken Sie F10 um das Lesezeichen zu löschen.
Retten Sie den Dokument.
Löschen Sie den Rahmen Logo.
Exportieren Sie die Akte innerhalb 8 Tage.
Drucken Sie die Seite innerhalb 4 Tage.
Nur der Besitzer darf die Mappe schließen.
Drücken Sie F11 um den Rahmen zu retten.
Drücken Sie F9 um das Diagramm zu kopieren.
Klicken Sie Start, um den Rahmen zu drucken.
Klicken Sie Info, um den Rahmen zu schließen.
Wollen Sie die Vorlage <i>Draft</i> öffnen?
Klicken Sie Info, um die Schicht zu drucken.
Löschen Sie den Tisch innerhalb 3 Tage.
Bewegen Sie den Rahmen {name}.
Wollen Sie den Dokument %1$s exportieren?
Drucken Sie das Diagramm Logo.
Nur der Besitzer darf die Akte löschen.
Öffnen Sie den Tisch Index.
Wollen Sie den Rahmen <b>Report</b> schließen?
Exportieren Sie den Rahmen Index.
Öffnen Sie den Tisch Plan_2.
Löschen Sie die Akte %s.
Wollen Sie den Tisch Logo bewegen?
Drücken Sie F10 um den Rahmen zu editieren.
Drucken Sie die Schicht innerhalb 9 Tage.
Bewegen Sie die Akte innerhalb 5 Tage.
Öffnen Sie das Lesezeichen Studio.
Schließen Sie den Dokument innerhalb 10 Tage.
Klicken Sie OK, um den Rahmen zu bewegen.
Wollen Sie den Tisch Plan_2 editieren?
Klicken Sie OK, um die Mappe zu drucken.
Öffnen Sie den Rahmen innerhalb 4 Tage.
Löschen Sie die Seite innerhalb 3 Tage.
Bewegen Sie das Diagramm <b>Report</b>.
Drücken Sie F3 um den Dokument zu exportieren.
Drücken Sie F10 um das Bild zu drucken.
Drücken Sie F6 um das Bild zu drucken.
Sie können kopieren den Kommentar später.
Nur der Besitzer darf die Akte exportieren.
Klicken Sie Info, um die Seite zu kopieren.
Editieren Sie den Rahmen.
Sie können schließen das Bild später.
Editieren Sie die Akte innerhalb 5 Tage.
Wollen Sie die Akte Plan_2 retten?
Drücken Sie F4 um das Bild zu exportieren.
Exportieren Sie die Vorlage Index.
Drücken Sie F11 um die Akte zu exportieren.
Drücken Sie F5 um die Quelle zu öffnen.
Klicken Sie Info, um das Bild zu löschen.
Löschen Sie die Akte innerhalb 5 Tage.
Sie können bewegen die Akte später.
Nur der Besitzer darf den Tisch öffnen.
Bewegen Sie den Dokument innerhalb 8 Tage.
Exportieren Sie die Mappe.
Nur der Besitzer darf das Diagramm bewegen.
Klicken Sie Start, um den Rahmen zu editieren.
Wollen Sie die Akte <i>Draft</i> retten?
Wollen Sie das Lesezeichen Plan_2 schließen?
Nur der Besitzer darf die Mappe drucken.
Retten Sie die Schicht.
Kopieren Sie den Rahmen Logo.
Wollen Sie die Mappe Atlas drucken?
Bewegen Sie das Bild innerhalb 10 Tage.
Sie können öffnen das Diagramm später.
Kopieren Sie den Kommentar Logo.
Drucken Sie den Dokument Studio.
Sie können drucken das Lesezeichen später.
Sie können bewegen den Kommentar später.
Sie können bewegen den Tisch später.
Wollen Sie das Bild Index kopieren?
Löschen Sie das Lesezeichen.
Retten Sie die Akte <i>Draft</i>.
Wollen Sie die Quelle Atlas schließen?
Drucken Sie die Seite innerhalb 8 Tage.
Exportieren Sie die Quelle.
Drücken Sie F11 um die Quelle zu bewegen.
Nur der Besitzer darf das Diagramm retten.
Öffnen Sie das Diagramm Atlas.
Kopieren Sie das Lesezeichen innerhalb 10 Tage.
Schließen Sie die Schicht.
Sie können exportieren das Lesezeichen später.
Wollen Sie die Quelle Plan_2 öffnen?
Kopieren Sie die Schicht innerhalb 10 Tage.
Sie können retten den Dokument später.
Bewegen Sie den Rahmen innerhalb 11 Tage.
Wollen Sie die Schicht Index schließen?
Wollen Sie die Akte Atlas retten?
Nur der Besitzer darf den Tisch drucken.
Retten Sie das Diagramm %s.
Schließen Sie die Akte %s.
Bewegen Sie die Akte Atlas.
Editieren Sie das Diagramm innerhalb 7 Tage.
Drücken Sie F12 um den Dokument zu retten.
Wollen Sie die Mappe %s exportieren?
Schließen Sie die Quelle.
Wollen Sie die Seite <i>Draft</i> bewegen?
Wollen Sie den Kommentar %1$s löschen?
Exportieren Sie den Rahmen.
Sie können retten den Rahmen später.
Drücken Sie F6 um die Vorlage zu löschen.
Exportieren Sie den Tisch.
Kopieren Sie den Kommentar innerhalb 12 Tage.
Öffnen Sie den Rahmen Atlas.
Drücken Sie F6 um den Tisch zu drucken.
Drücken Sie F5 um den Rahmen zu öffnen.
Exportieren Sie das Lesezeichen innerhalb 10 Tage.
Retten Sie den Tisch %1$s.
Exportieren Sie den Kommentar Atlas.
Wollen Sie die Vorlage Logo löschen?
Nur der Besitzer darf das Lesezeichen editieren.
Sie können drucken die Quelle später.
Kopieren Sie das Bild Plan_2.
Kopieren Sie das Bild.
Schließen Sie den Rahmen innerhalb 7 Tage.
Drücken Sie F11 um die Vorlage zu retten.
Klicken Sie OK, um das Diagramm zu exportieren.
Löschen Sie das Lesezeichen innerhalb 9 Tage.
Wollen Sie den Dokument Index öffnen?
Wollen Sie das Diagramm Plan_2 editieren?
Editieren Sie den Rahmen innerhalb 9 Tage.
Wollen Sie den Rahmen Studio löschen?
Sie können öffnen das Bild später.
Drücken Sie F11 um die Akte zu editieren.
Kopieren Sie die Vorlage Plan_2.
Klicken Sie Info, um den Dokument zu retten.
Exportieren Sie die Akte.
Schließen Sie das Bild Atlas.
Drücken Sie F2 um das Bild zu exportieren.
Bewegen Sie den Rahmen Studio.
Öffnen Sie den Rahmen Index.
Klicken Sie Start, um die Schicht zu öffnen.
Wollen Sie die Akte Atlas bewegen?
Öffnen Sie den Dokument innerhalb 4 Tage.
Klicken Sie OK, um die Mappe zu exportieren.
Wollen Sie den Tisch <i>Draft</i> editieren?
Klicken Sie Start, um den Kommentar zu schließen.
Sie können schließen die Quelle später.
Wollen Sie den Dokument Logo drucken?
Drucken Sie die Mappe.
Drücken Sie F4 um den Tisch zu löschen.
Schließen Sie den Rahmen innerhalb 11 Tage.
Öffnen Sie die Akte innerhalb 12 Tage.
Wollen Sie das Diagramm {name} kopieren?
Sie können kopieren das Lesezeichen später.
Retten Sie den Rahmen {name}.
Wollen Sie die Akte Index schließen?
Nur der Besitzer darf das Lesezeichen drucken.
Löschen Sie die Mappe Atlas.
Bewegen Sie die Quelle innerhalb 7 Tage.
Drucken Sie die Vorlage innerhalb 8 Tage.
Nur der Besitzer darf das Bild löschen.
Kopieren Sie die Quelle {name}.
Sie können exportieren das Bild später.
Klicken Sie OK, um den Kommentar zu drucken.
Sie können bewegen die Vorlage später.
Klicken Sie OK, um das Lesezeichen zu löschen.
Exportieren Sie den Dokument innerhalb 8 Tage.
Klicken Sie OK, um den Tisch zu löschen.
Drücken Sie F6 um die Mappe zu kopieren.
Nur der Besitzer darf das Bild editieren.
Klicken Sie Start, um die Seite zu editieren.
Sie können öffnen die Akte später.
Sie können exportieren den Kommentar später.
Sie können drucken die Seite später.
Wollen Sie die Vorlage <i>Draft</i> drucken?
Wollen Sie die Mappe {name} retten?
Klicken Sie Info, um den Kommentar zu schließen.
Klicken Sie Start, um den Kommentar zu öffnen.
Klicken Sie Start, um den Kommentar zu retten.
Öffnen Sie die Schicht innerhalb 10 Tage.
Drücken Sie F9 um den Dokument zu bewegen.
Drucken Sie das Bild innerhalb 12 Tage.
Drucken Sie das Diagramm.
Nur der Besitzer darf das Diagramm löschen.
Wollen Sie den Dokument Index bewegen?
Bewegen Sie die Quelle %1$s.
Bewegen Sie den Dokument.
Wollen Sie die Seite <i>Draft</i> editieren?
Öffnen Sie das Lesezeichen <b>Report</b>.
Editieren Sie das Lesezeichen %s.
Löschen Sie das Bild {name}.
Sie können kopieren den Rahmen später.
Wollen Sie den Tisch Atlas kopieren?
Bewegen Sie die Seite Logo.
Klicken Sie Start, um die Quelle zu kopieren.
Löschen Sie die Akte.
Wollen Sie das Lesezeichen {name} exportieren?
Wollen Sie die Quelle %s bewegen?
Schließen Sie die Vorlage innerhalb 5 Tage.
Nur der Besitzer darf die Quelle löschen.
Sie können kopieren die Vorlage später.
Öffnen Sie die Schicht <b>Report</b>.
Drücken Sie F6 um die Akte zu löschen.
Bewegen Sie die Quelle innerhalb 3 Tage.
Kopieren Sie das Bild innerhalb 12 Tage.
Nur der Besitzer darf die Schicht schließen.
Schließen Sie den Tisch innerhalb 8 Tage.
Kopieren Sie den Rahmen {name}.
Klicken Sie Info, um den Tisch zu kopieren.
Kopieren Sie das Bild <i>Draft</i>.
Löschen Sie den Rahmen {name}.
Wollen Sie den Rahmen %1$s bewegen?
Retten Sie den Dokument innerhalb 11 Tage.
Wollen Sie den Kommentar %s retten?
Nur der Besitzer darf die Vorlage drucken.
Bewegen Sie die Mappe innerhalb 6 Tage.
Klicken Sie Info, um das Bild zu exportieren.
Drücken Sie F11 um den Dokument zu editieren.
Bewegen Sie den Dokument innerhalb 5 Tage.
Klicken Sie OK, um den Dokument zu editieren.
Öffnen Sie das Lesezeichen %s.
Öffnen Sie den Rahmen innerhalb 3 Tage.
Bewegen Sie den Rahmen innerhalb 6 Tage.
Öffnen Sie die Vorlage Index.
Klicken Sie OK, um die Mappe zu öffnen.
Klicken Sie OK, um den Rahmen zu drucken.
Nur der Besitzer darf den Tisch schließen.
Exportieren Sie das Bild innerhalb 4 Tage.
Schließen Sie den Rahmen.
Retten Sie die Vorlage Index.
Klicken Sie Start, um das Bild zu öffnen.
Editieren Sie den Rahmen innerhalb 12 Tage.
Sie können drucken die Akte später.
Nur der Besitzer darf den Kommentar schließen.
Drücken Sie F12 um das Bild zu kopieren.
Schließen Sie den Rahmen innerhalb 12 Tage.
Drücken Sie F3 um die Seite zu schließen.
Drücken Sie F5 um den Tisch zu löschen.
Wollen Sie die Akte Plan_2 schließen?
Schließen Sie den Rahmen innerhalb 3 Tage.
Kopieren Sie die Akte <i>Draft</i>.
Wollen Sie das Lesezeichen Logo exportieren?
Drücken Sie F6 um den Dokument zu retten.
Kopieren Sie den Rahmen innerhalb 4 Tage.
Schließen Sie das Lesezeichen.
Editieren Sie das Bild.
Retten Sie die Mappe innerhalb 2 Tage.
Exportieren Sie die Mappe innerhalb 11 Tage.
Klicken Sie Start, um die Akte zu löschen.
Editieren Sie den Kommentar innerhalb 9 Tage.
Wollen Sie das Lesezeichen %1$s retten?
Drücken Sie F8 um das Lesezeichen zu drucken.
Kopieren Sie die Vorlage %1$s.
Drücken Sie F5 um die Schicht zu löschen.
Wollen Sie den Dokument Logo retten?
Nur der Besitzer darf das Lesezeichen löschen.
Klicken Sie Info, um die Seite zu löschen.
Bewegen Sie das Bild innerhalb 9 Tage.
Schließen Sie die Seite innerhalb 12 Tage.
Nur der Besitzer darf den Tisch löschen.
Drucken Sie den Rahmen.
Bewegen Sie den Kommentar Studio.
Wollen Sie die Akte %1$s drucken?
Wollen Sie den Kommentar Atlas kopieren?
Kopieren Sie die Mappe innerhalb 12 Tage.
Drücken Sie F8 um den Dokument zu retten.
Sie können drucken das Bild später.
Wollen Sie den Kommentar %s schließen?
Löschen Sie das Diagramm.
Wollen Sie das Lesezeichen Plan_2 exportieren?
Sie können öffnen den Rahmen später.
Sie können exportieren den Tisch später.
Drücken Sie F2 um den Kommentar zu löschen.
Wollen Sie den Tisch Plan_2 bewegen?
Wollen Sie die Schicht Plan_2 schließen?
Drucken Sie das Lesezeichen <i>Draft</i>.
Bewegen Sie die Akte Index.
Wollen Sie die Quelle Index exportieren?
Klicken Sie OK, um die Seite zu editieren.
Klicken Sie Info, um die Schicht zu bewegen.
Klicken Sie Start, um die Akte zu drucken.
Bewegen Sie den Tisch.
Nur der Besitzer darf das Diagramm exportieren.
Drücken Sie F8 um die Mappe zu öffnen.
Schließen Sie den Tisch innerhalb 5 Tage.
Sie können retten das Lesezeichen später.
Kopieren Sie den Tisch Index.
Drücken Sie F9 um den Rahmen zu kopieren.
Schließen Sie das Bild Logo.
Nur der Besitzer darf den Rahmen öffnen.
Exportieren Sie die Quelle innerhalb 7 Tage.
Schließen Sie das Bild innerhalb 11 Tage.
Wollen Sie den Tisch Studio schließen?
Löschen Sie die Akte innerhalb 4 Tage.
Wollen Sie das Bild %s exportieren?
Bewegen Sie das Lesezeichen innerhalb 12 Tage.
Schließen Sie die Schicht <b>Report</b>.
Exportieren Sie den Dokument Atlas.
Drücken Sie F3 um den Kommentar zu löschen.
Drücken Sie F8 um den Kommentar zu schließen.
Sie können retten die Akte später.
Drücken Sie F11 um die Seite zu editieren.
Wollen Sie den Kommentar %1$s schließen?
Exportieren Sie das Bild innerhalb 7 Tage.
Löschen Sie die Schicht innerhalb 7 Tage.
Wollen Sie das Bild Index exportieren?
Drücken Sie F7 um die Schicht zu bewegen.
Klicken Sie Start, um die Vorlage zu öffnen.
Wollen Sie die Seite Index bewegen?
Wollen Sie die Seite Index editieren?
Klicken Sie OK, um die Quelle zu bewegen.
Schließen Sie den Rahmen innerhalb 5 Tage.
Drucken Sie die Mappe innerhalb 6 Tage.
Schließen Sie das Lesezeichen innerhalb 11 Tage.
Drücken Sie F6 um das Diagramm zu exportieren.
Wollen Sie die Mappe Logo kopieren?
Schließen Sie die Vorlage %s.
Exportieren Sie das Bild %s.
Drücken Sie F10 um die Schicht zu exportieren.
Wollen Sie den Rahmen <b>Report</b> drucken?
Nur der Besitzer darf das Lesezeichen schließen.
Drücken Sie F9 um das Bild zu bewegen.
Nur der Besitzer darf die Seite exportieren.
Sie können retten das Bild später.
Editieren Sie die Quelle innerhalb 8 Tage.
Editieren Sie den Kommentar %1$s.
Bewegen Sie die Mappe innerhalb 8 Tage.
Bewegen Sie die Seite innerhalb 6 Tage.
Sie können exportieren die Seite später.
Wollen Sie den Kommentar Atlas löschen?
Löschen Sie das Lesezeichen Plan_2.
Drücken Sie F2 um die Akte zu löschen.
Öffnen Sie die Akte innerhalb 8 Tage.
Nur der Besitzer darf den Kommentar bewegen.
Klicken Sie OK, um die Quelle zu drucken.
Drucken Sie das Bild.
Editieren Sie das Lesezeichen.
Klicken Sie Info, um das Bild zu schließen.
Drücken Sie F10 um den Rahmen zu retten.
Öffnen Sie den Dokument innerhalb 9 Tage.
Klicken Sie Start, um die Mappe zu öffnen.
Nur der Besitzer darf die Quelle retten.
Nur der Besitzer darf die Quelle kopieren.
Wollen Sie den Kommentar {name} exportieren?
Wollen Sie das Diagramm <i>Draft</i> drucken?
Wollen Sie die Schicht {name} bewegen?
Drücken Sie F7 um den Tisch zu öffnen.
Nur der Besitzer darf die Vorlage löschen.
Drücken Sie F8 um den Rahmen zu schließen.
Wollen Sie den Tisch %s öffnen?
Nur der Besitzer darf den Rahmen drucken.
Löschen Sie die Vorlage <i>Draft</i>.
Löschen Sie die Schicht innerhalb 4 Tage.
Nur der Besitzer darf die Vorlage editieren.
Nur der Besitzer darf die Seite drucken.
Wollen Sie das Diagramm <i>Draft</i> löschen?
Wollen Sie die Mappe Plan_2 öffnen?
Drucken Sie den Rahmen.
Kopieren Sie das Lesezeichen <b>Report</b>.
Nur der Besitzer darf das Bild exportieren.
Drucken Sie den Tisch Logo.
Wollen Sie den Dokument %1$s kopieren?
Drücken Sie F3 um den Tisch zu editieren.
Bewegen Sie die Schicht Plan_2.
Klicken Sie OK, um das Diagramm zu retten.
Drücken Sie F3 um die Seite zu exportieren.
Drücken Sie F5 um die Schicht zu schließen.
Sie können kopieren den Tisch später.
Klicken Sie Start, um das Lesezeichen zu schließen.
Wollen Sie die Mappe Plan_2 kopieren?
Klicken Sie Start, um das Lesezeichen zu retten.
Bewegen Sie die Schicht innerhalb 8 Tage.
Löschen Sie die Vorlage innerhalb 11 Tage.
Klicken Sie Info, um das Lesezeichen zu drucken.
Drücken Sie F9 um den Rahmen zu editieren.
Wollen Sie die Akte %s bewegen?
Sie können schließen die Vorlage später.
Drücken Sie F11 um das Diagramm zu kopieren.
Drucken Sie den Tisch.
Drücken Sie F4 um die Schicht zu retten.
Drücken Sie F8 um das Diagramm zu editieren.
Kopieren Sie den Tisch innerhalb 7 Tage.
Schließen Sie das Bild innerhalb 3 Tage.
Klicken Sie Start, um das Diagramm zu kopieren.
Löschen Sie die Quelle.
Drücken Sie F10 um den Kommentar zu editieren.
Wollen Sie die Seite Studio retten?
Wollen Sie die Quelle %s schließen?
Klicken Sie Info, um den Tisch zu schließen.
Wollen Sie den Rahmen %1$s exportieren?
Klicken Sie OK, um die Seite zu retten.
Öffnen Sie den Tisch Logo.
Nur der Besitzer darf die Mappe öffnen.
Wollen Sie den Dokument Plan_2 retten?
Drücken Sie F3 um die Akte zu drucken.
Drücken Sie F2 um den Kommentar zu bewegen.
Nur der Besitzer darf den Rahmen kopieren.
Schließen Sie das Bild <b>Report</b>.
Drucken Sie den Rahmen %s.
Editieren Sie das Bild Studio.
Schließen Sie die Seite innerhalb 4 Tage.
Drücken Sie F9 um die Quelle zu bewegen.
Drücken Sie F5 um das Bild zu editieren.
Klicken Sie OK, um das Diagramm zu kopieren.
Wollen Sie den Kommentar <i>Draft</i> schließen?
Nur der Besitzer darf die Schicht löschen.
Klicken Sie Info, um das Bild zu bewegen.
Sie können bewegen den Dokument später.
Sie können editieren die Schicht später.
Löschen Sie die Seite {name}.
Wollen Sie den Tisch <b>Report</b> bewegen?
Drücken Sie F10 um die Akte zu drucken.
Editieren Sie die Mappe innerhalb 10 Tage.
Exportieren Sie die Vorlage innerhalb 8 Tage.
Editieren Sie den Tisch innerhalb 5 Tage.
Klicken Sie Start, um den Tisch zu retten.
Drucken Sie die Quelle innerhalb 3 Tage.
Klicken Sie Start, um die Akte zu schließen.
Drücken Sie F4 um den Kommentar zu editieren.
Nur der Besitzer darf das Bild schließen.
Klicken Sie Start, um die Seite zu bewegen.
Klicken Sie Info, um das Lesezeichen zu retten.
Sie können editieren die Quelle später.
Klicken Sie OK, um das Bild zu drucken.
Bewegen Sie die Mappe innerhalb 3 Tage.
Klicken Sie Info, um die Seite zu exportieren.
Öffnen Sie den Rahmen.
Drücken Sie F11 um den Tisch zu exportieren.
Nur der Besitzer darf den Dokument editieren.
Schließen Sie das Bild.
Wollen Sie das Diagramm <i>Draft</i> exportieren?
Klicken Sie Info, um die Quelle zu öffnen.
Drücken Sie F11 um den Rahmen zu bewegen.
Exportieren Sie die Schicht %s.
Drücken Sie F7 um die Vorlage zu editieren.
Schließen Sie die Schicht innerhalb 2 Tage.
Öffnen Sie das Lesezeichen innerhalb 8 Tage.
Drücken Sie F12 um den Rahmen zu exportieren.
Drücken Sie F3 um die Schicht zu löschen.
Klicken Sie Start, um das Diagramm zu öffnen.
Sie können drucken die Mappe später.
Drücken Sie F6 um die Akte zu schließen.
Kopieren Sie das Bild Logo.
Nur der Besitzer darf die Schicht bewegen.
Wollen Sie das Lesezeichen <i>Draft</i> retten?
Löschen Sie die Seite innerhalb 9 Tage.
Wollen Sie das Bild {name} exportieren?
Drücken Sie F11 um den Dokument zu kopieren.
Exportieren Sie den Tisch innerhalb 2 Tage.
Wollen Sie die Seite Plan_2 exportieren?
Klicken Sie Info, um die Akte zu editieren.
Klicken Sie OK, um die Vorlage zu löschen.
Kopieren Sie das Lesezeichen innerhalb 2 Tage.
Kopieren Sie die Mappe innerhalb 5 Tage.
Sie können bewegen das Diagramm später.
Drücken Sie F12 um die Seite zu öffnen.
Bewegen Sie das Bild Index.
Wollen Sie den Tisch %s bewegen?
Öffnen Sie das Diagramm.
Sie können löschen die Quelle später.
Löschen Sie die Vorlage.
Editieren Sie die Vorlage <i>Draft</i>.
Schließen Sie die Quelle innerhalb 10 Tage.
Nur der Besitzer darf den Kommentar retten.
Wollen Sie den Tisch Studio öffnen?
Klicken Sie OK, um den Dokument zu drucken.
Exportieren Sie die Vorlage.
Wollen Sie die Schicht Index editieren?
Drücken Sie F9 um die Mappe zu schließen.
Exportieren Sie die Seite Logo.
Wollen Sie den Rahmen Studio exportieren?
Klicken Sie OK, um die Schicht zu exportieren.
Sie können schließen den Dokument später.
Wollen Sie die Seite <i>Draft</i> schließen?
Schließen Sie das Diagramm Plan_2.
Wollen Sie das Bild Plan_2 drucken?
Löschen Sie das Bild <b>Report</b>.
Wollen Sie das Lesezeichen Plan_2 drucken?
Löschen Sie die Mappe innerhalb 3 Tage.
Wollen Sie die Vorlage Atlas löschen?
Klicken Sie Info, um den Kommentar zu drucken.
Nur der Besitzer darf den Rahmen schließen.
Editieren Sie das Lesezeichen {name}.
Editieren Sie die Seite <b>Report</b>.
Drücken Sie F4 um den Dokument zu bewegen.
Exportieren Sie das Lesezeichen Studio.
Bewegen Sie den Tisch innerhalb 2 Tage.
Retten Sie die Quelle Plan_2.
Öffnen Sie das Diagramm innerhalb 3 Tage.
Exportieren Sie das Bild %1$s.
Exportieren Sie das Bild innerhalb 8 Tage.
Wollen Sie die Akte Atlas öffnen?
Öffnen Sie den Dokument <i>Draft</i>.
Nur der Besitzer darf den Rahmen exportieren.
Wollen Sie das Lesezeichen %s öffnen?
Sie können löschen den Tisch später.
Sie können kopieren den Rahmen später.
Klicken Sie Start, um die Quelle zu editieren.
Bewegen Sie den Dokument innerhalb 10 Tage.
Drücken Sie F10 um das Bild zu bewegen.
Schließen Sie die Quelle {name}.
Klicken Sie OK, um den Rahmen zu löschen.
Drücken Sie F2 um die Schicht zu drucken.
Nur der Besitzer darf die Seite öffnen.
Drücken Sie F6 um den Kommentar zu editieren.
Editieren Sie den Rahmen %1$s.
Drücken Sie F2 um den Dokument zu öffnen.
Kopieren Sie den Tisch Studio.
Exportieren Sie die Schicht innerhalb 10 Tage.
Wollen Sie die Quelle Studio exportieren?
Klicken Sie OK, um die Akte zu drucken.
Klicken Sie Start, um die Vorlage zu bewegen.
Drücken Sie F4 um die Vorlage zu bewegen.
Klicken Sie Info, um den Rahmen zu öffnen.
Klicken Sie Info, um die Schicht zu öffnen.
Bewegen Sie die Schicht <b>Report</b>.
Klicken Sie Start, um den Tisch zu öffnen.
Sie können editieren das Bild später.
Klicken Sie Start, um den Rahmen zu drucken.
Drücken Sie F4 um den Dokument zu schließen.
Klicken Sie Info, um die Akte zu kopieren.
Exportieren Sie die Mappe innerhalb 2 Tage.
Klicken Sie Info, um das Lesezeichen zu löschen.
Drücken Sie F2 um den Rahmen zu drucken.
Klicken Sie OK, um die Mappe zu kopieren.
Klicken Sie Info, um das Diagramm zu löschen.
Drücken Sie F11 um die Mappe zu kopieren.
Bewegen Sie das Diagramm innerhalb 3 Tage.
Nur der Besitzer darf die Vorlage kopieren.
Öffnen Sie die Vorlage Studio.
Wollen Sie die Vorlage <b>Report</b> schließen?
Öffnen Sie das Lesezeichen %1$s.
Drücken Sie F5 um den Kommentar zu exportieren.
Klicken Sie Info, um den Tisch zu bewegen.
Wollen Sie die Schicht %1$s öffnen?
Wollen Sie den Rahmen Logo exportieren?
Retten Sie die Seite innerhalb 9 Tage.
Sie können schließen den Rahmen später.
Klicken Sie Start, um die Schicht zu retten.
Kopieren Sie die Quelle.
Drücken Sie F8 um die Akte zu exportieren.
Drücken Sie F8 um den Rahmen zu öffnen.
Nur der Besitzer darf die Schicht drucken.
Editieren Sie die Quelle Studio.
Öffnen Sie den Rahmen innerhalb 5 Tage.
Drücken Sie F3 um den Rahmen zu öffnen.
Editieren Sie den Rahmen innerhalb 11 Tage.
Sie können öffnen den Kommentar später.
Editieren Sie die Schicht innerhalb 3 Tage.
Retten Sie den Dokument Logo.
Editieren Sie den Rahmen innerhalb 2 Tage.
Wollen Sie die Akte %s kopieren?
Retten Sie den Kommentar Plan_2.
Kopieren Sie das Bild Atlas.
Nur der Besitzer darf die Seite editieren.
Sie können schließen die Akte später.
Löschen Sie das Diagramm <i>Draft</i>.
Wollen Sie den Rahmen {name} löschen?
Wollen Sie die Akte <b>Report</b> retten?
Öffnen Sie das Bild.
Sie können bewegen den Rahmen später.
Drücken Sie F10 um den Rahmen zu drucken.
Bewegen Sie den Tisch Plan_2.
Bewegen Sie die Seite innerhalb 9 Tage.
Editieren Sie die Quelle <b>Report</b>.
Nur der Besitzer darf den Rahmen kopieren.
Drücken Sie F6 um den Rahmen zu öffnen.
Wollen Sie den Kommentar Plan_2 kopieren?
Löschen Sie die Quelle innerhalb 2 Tage.
Öffnen Sie das Lesezeichen innerhalb 11 Tage.
Sie können retten den Tisch später.
Klicken Sie OK, um die Akte zu bewegen.
Drucken Sie die Seite.
Drucken Sie die Akte %s.
Klicken Sie Start, um den Kommentar zu kopieren.
Wollen Sie den Rahmen Atlas schließen?
Klicken Sie OK, um die Mappe zu bewegen.
Klicken Sie Start, um den Rahmen zu editieren.
Drücken Sie F8 um die Schicht zu löschen.
Wollen Sie den Dokument Plan_2 kopieren?
Editieren Sie die Seite.
Editieren Sie den Rahmen Atlas.
Kopieren Sie den Tisch {name}.
Öffnen Sie das Bild {name}.
Wollen Sie die Akte Studio exportieren?
Klicken Sie Info, um den Tisch zu löschen.
Wollen Sie das Lesezeichen {name} öffnen?
Wollen Sie die Schicht <i>Draft</i> öffnen?
Sie können schließen das Lesezeichen später.
Drücken Sie F10 um die Schicht zu drucken.
Schließen Sie die Quelle Studio.
Editieren Sie die Quelle.
Drücken Sie F10 um die Vorlage zu editieren.
Drucken Sie die Mappe Atlas.
Kopieren Sie die Vorlage.
Öffnen Sie die Akte innerhalb 11 Tage.
Drücken Sie F11 um die Quelle zu retten.
Drücken Sie F7 um das Bild zu exportieren.
Sie können drucken das Diagramm später.
Exportieren Sie den Kommentar innerhalb 2 Tage.
Klicken Sie OK, um das Bild zu retten.
Schließen Sie den Tisch.
Klicken Sie OK, um den Tisch zu bewegen.
Nur der Besitzer darf die Seite retten.
Klicken Sie Info, um das Lesezeichen zu kopieren.
Wollen Sie die Mappe Logo exportieren?
Bewegen Sie die Vorlage <b>Report</b>.
Kopieren Sie den Kommentar innerhalb 10 Tage.
Drücken Sie F9 um das Diagramm zu drucken.
Wollen Sie den Dokument {name} retten?
Löschen Sie das Bild.
Bewegen Sie die Quelle Studio.
Kopieren Sie das Lesezeichen innerhalb 5 Tage.
Schließen Sie die Vorlage innerhalb 8 Tage.
Retten Sie die Akte %s.
Nur der Besitzer darf die Vorlage bewegen.
Öffnen Sie die Schicht innerhalb 12 Tage.
Bewegen Sie das Lesezeichen.
Drücken Sie F7 um das Diagramm zu löschen.
Drücken Sie F7 um den Kommentar zu öffnen.
Öffnen Sie die Akte Logo.
Klicken Sie OK, um das Bild zu editieren.
Wollen Sie den Dokument Atlas bewegen?
Drücken Sie F8 um den Rahmen zu bewegen.
Wollen Sie die Schicht %s drucken?
Kopieren Sie die Seite Studio.
Klicken Sie Info, um das Diagramm zu drucken.
Klicken Sie Info, um die Schicht zu retten.
Klicken Sie Start, um die Schicht zu löschen.
Editieren Sie den Rahmen Studio.
Öffnen Sie den Rahmen.
Retten Sie den Tisch innerhalb 11 Tage.
Wollen Sie die Schicht Logo schließen?
Bewegen Sie den Rahmen %1$s.
Löschen Sie die Quelle Atlas.
Nur der Besitzer darf den Dokument bewegen.
Schließen Sie den Rahmen innerhalb 10 Tage.
Retten Sie die Seite {name}.
Bewegen Sie den Rahmen Index.
Retten Sie den Rahmen %1$s.
Nur der Besitzer darf den Tisch exportieren.
Klicken Sie Info, um das Diagramm zu kopieren.
Drucken Sie den Kommentar {name}.
Drücken Sie F4 um das Bild zu schließen.
Editieren Sie das Lesezeichen innerhalb 4 Tage.
Drücken Sie F7 um den Dokument zu schließen.
Wollen Sie die Akte <b>Report</b> löschen?
Wollen Sie den Rahmen {name} kopieren?
Retten Sie die Vorlage innerhalb 9 Tage.
Drucken Sie die Akte.
Öffnen Sie die Quelle.
Exportieren Sie die Akte %s.
Drücken Sie F11 um das Bild zu löschen.
Drücken Sie F3 um das Diagramm zu löschen.
Editieren Sie den Kommentar innerhalb 5 Tage.
Wollen Sie die Akte <i>Draft</i> öffnen?
Kopieren Sie den Rahmen innerhalb 10 Tage.
Exportieren Sie den Tisch innerhalb 5 Tage.
Wollen Sie den Kommentar <i>Draft</i> öffnen?
Nur der Besitzer darf den Rahmen löschen.
Wollen Sie das Diagramm Logo exportieren?
Retten Sie den Rahmen %1$s.
Drücken Sie F9 um den Dokument zu editieren.
Editieren Sie die Mappe innerhalb 9 Tage.
Bewegen Sie die Mappe innerhalb 9 Tage.
Bewegen Sie die Quelle Index.
Drücken Sie F5 um die Seite zu bewegen.
Löschen Sie den Dokument innerhalb 3 Tage.
Nur der Besitzer darf die Akte schließen.
Exportieren Sie den Rahmen %s.
Drücken Sie F8 um den Rahmen zu kopieren.
Klicken Sie Info, um das Diagramm zu editieren.
Wollen Sie die Mappe %1$s drucken?
Drücken Sie F4 um das Diagramm zu drucken.
Öffnen Sie die Quelle {name}.
Nur der Besitzer darf das Lesezeichen exportieren.
Wollen Sie den Rahmen %s bewegen?
Sie können schließen die Mappe später.
Wollen Sie die Schicht <b>Report</b> drucken?
Drucken Sie die Mappe Logo.
Kopieren Sie die Akte Plan_2.
Drücken Sie F8 um die Vorlage zu retten.
Wollen Sie den Rahmen Index editieren?
Löschen Sie den Rahmen innerhalb 5 Tage.
Drücken Sie F5 um den Tisch zu kopieren.
Kopieren Sie die Quelle innerhalb 6 Tage.
Löschen Sie die Seite %s.
Drücken Sie F8 um den Rahmen zu drucken.
Kopieren Sie die Seite.
Wollen Sie den Kommentar <b>Report</b> löschen?
Bewegen Sie das Lesezeichen Plan_2.
Wollen Sie die Seite <b>Report</b> editieren?
Sie können bewegen das Bild später.
Klicken Sie OK, um das Bild zu exportieren.
Drücken Sie F12 um die Akte zu editieren.
Retten Sie den Dokument innerhalb 5 Tage.
Klicken Sie Info, um die Quelle zu löschen.
Öffnen Sie die Vorlage innerhalb 4 Tage.
Retten Sie den Tisch.
Klicken Sie Start, um die Schicht zu kopieren.
Wollen Sie den Tisch %1$s editieren?
Klicken Sie Start, um den Tisch zu drucken.
Drücken Sie F5 um das Bild zu exportieren.
Drücken Sie F2 um die Mappe zu retten.
Exportieren Sie den Rahmen innerhalb 2 Tage.
Öffnen Sie den Kommentar innerhalb 9 Tage.
Klicken Sie Start, um die Mappe zu löschen.
Wollen Sie das Lesezeichen Studio editieren?
Öffnen Sie die Schicht Atlas.
Kopieren Sie die Schicht %s.
Drücken Sie F4 um die Schicht zu drucken.
Exportieren Sie den Rahmen Atlas.
Drücken Sie F8 um die Seite zu editieren.
Löschen Sie die Akte Atlas.
Klicken Sie Info, um die Seite zu schließen.
Kopieren Sie die Mappe Atlas.
Bewegen Sie den Rahmen innerhalb 5 Tage.
Klicken Sie Info, um den Rahmen zu bewegen.
Nur der Besitzer darf die Quelle bewegen.
Kopieren Sie die Akte innerhalb 7 Tage.
Klicken Sie OK, um die Quelle zu kopieren.
Wollen Sie die Seite {name} editieren?
Drücken Sie F8 um die Akte zu löschen.
Nur der Besitzer darf den Kommentar exportieren.
Drücken Sie F5 um den Kommentar zu öffnen.
Wollen Sie das Bild Atlas schließen?
Drücken Sie F9 um den Tisch zu drucken.
Drucken Sie die Seite %s.
Klicken Sie Info, um den Dokument zu schließen.
Wollen Sie die Schicht %1$s löschen?
Schließen Sie die Quelle innerhalb 11 Tage.
Sie können löschen das Bild später.
Klicken Sie Start, um den Tisch zu löschen.
Drucken Sie die Quelle Plan_2.
Bewegen Sie die Schicht.
Öffnen Sie die Vorlage Atlas.
Wollen Sie den Tisch {name} löschen?
Klicken Sie Info, um die Vorlage zu schließen.
Wollen Sie die Schicht <i>Draft</i> editieren?
Sie können öffnen die Vorlage später.
Sie können öffnen die Quelle später.
Kopieren Sie den Dokument.
