// Package vocab is the one table of words by which the rules and the explorer
// read a page. Words order the explorer's tries, and excuse or sharpen what a
// comparison has found. None makes a signal by itself.
package vocab

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// List is words and phrases in lower case. One that ends in * stands for all that begin so.
type List []string

func list(words string) List { return strings.Split(words, "|") }

// What controls are for.
var (
	Cancel = list("cancel|close|discard|dismiss|no|keep|never mind|not now|abbrechen|schließen|verwerfen|nein|annuler|fermer|non|cancelar|cerrar|fechar|não|nej|nei|nie|ne|ei|нет|ні|いいえ|否|아니요|hayır|annulla|chiudi|annuleren|sluiten|nee|anuluj|zamknij|avbryt|stäng|peruuta|отмена|отменить|закрыть|キャンセル|閉じる|取消|关闭|취소|×|✕|✖|x|" +
		"annuller|luk|lukk|sulje|zrušit|zavřít|mégse|bezárás|anulează|renunță|închide|iptal|vazgeç|kapat|batal|tutup|hủy|huỷ|đóng|ακύρωση|άκυρο|κλείσιμο|скасувати|закрити|отказ|إلغاء|إغلاق|ביטול|סגור|रद्द करें|ยกเลิก|ปิด|關閉|닫기|cancel·la|tanca|atšaukti|uždaryti|atcelt|aizvērt|tühista|loobu|sulge|odustani|otkaži|zatvori|zrušiť|zavrieť|prekliči|zapri|لغو|انصراف|बंद करें")
	Close = list("close|schließen|fermer|cerrar|fechar|chiudi|sluiten|zamknij|stäng|закрыть|閉じる|关闭|×|✕|✖|x|" +
		"luk|lukk|sulje|zavřít|bezárás|închide|kapat|tutup|đóng|κλείσιμο|закрити|إغلاق|סגור|ปิด|關閉|닫기")
	Back = list("back|go back|previous|prev|first|newer|zurück|vorherige*|retour|précédent*|atrás|volver|voltar|anterior|indietro|precedente|terug|vorige|wstecz|poprzedni*|tillbaka|föregående|назад|戻る|前へ|上一|이전|‹|«|←|<|" +
		"forrige|tilbage|tilbake|edellinen|takaisin|předchozí|zpět|előző|vissza|înapoi|önceki|geri|sebelumnya|kembali|trước|προηγούμεν*|πίσω|предыдущ*|попередн*|السابق|הקודם|返回")
	Next = list("next|older|continue|proceed|weiter|nächste*|suivant*|continuer|siguiente|continuar|próxim*|seguinte|avanti|successiv*|volgende|dalej|następn*|nästa|далее|след*|вперёд|次|下一|다음|›|»|→|>|" +
		"næste|neste|seuraava|další|következő|tovább|următo*|sonraki|ileri|berikutnya|selanjutnya|tiếp|επόμεν*|далі|наступн*|التالي|הבא|ถัดไป|següent|kitas|toliau|nākam*|järgmine|sljedeć*|sledeć*|ďalši*|naslednj*|بعدی|अगला|напред|sau")
	// Page is in the name of a control that turns one, and Window in that of one that closes a dialog.
	Page   = list("page|seite|página|pagina|stron*|sida|side|sivu*|stránk*|oldal*|sayfa*|halaman|trang|σελίδα|страниц*|сторінк*|صفحة|الصفحة|עמוד|ページ|页|頁|페이지")
	Window = list("dialog|modal|window|drawer|panel|fenster|fenêtre|ventana|janela|окно|对话框|對話框|ダイアログ")
	More   = list("more|show all|view all|see all|mehr|plus|más|mais|altri|meer|więcej|fler|ещё|もっと|更多|" +
		"lisää|více|daha fazla|еще|ще|더 보기|더보기|xem thêm|tải thêm|több|továbbiak|mai mult*|περισσότερα|більше|больше|المزيد|עוד|เพิ่มเติม|daugiau|više|més|flere|lainnya|さらに")
	Save = list("save|update|rename|speichern|aktualisieren|übernehmen|enregistrer|sauvegarder|mettre à jour|guardar|actualizar|salvar|atualizar|salva|aggiorna|opslaan|bewaren|zapisz|spara|tallenna|сохранить|保存|更新|저장|" +
		"gem|lagre|uložit|mentés|salvează|kaydet|güncelle|simpan|lưu|αποθήκευση|зберегти|запази|حفظ|שמור|שמירה|सहेजें|บันทึก|儲存|desa|išsaugoti|saglabāt|salvesta|spremi|sačuvaj|uložiť|shrani|ذخیره|сачувај")
	// Apply sends a form, and does not say whether that is kept.
	Apply  = list("apply|submit|set|done|absenden|anwenden|fertig|appliquer|soumettre|aplicar|enviar|applica|invia|toepassen|verzenden|zatwierdź|zastosuj|verkställ|anvend|bruk|käytä|použít|alkalmaz|aplică|uygula|terapkan|áp dụng|εφαρμογή|применить|застосувати|تطبيق|החל|適用|送信|提交|应用|套用|적용")
	Create = list("new|add|create|compose|invite|neu*|hinzufügen|erstellen|anlegen|nouve*|ajouter|créer|nuev*|añadir|agregar|crear|nov*|adicionar|criar|nuov*|aggiungi|crea|nieuw*|toevoegen|dodaj|now*|ny|nytt|lägg till|добавить|создать|нов*|追加|新規|作成|添加|新建|추가|+|" +
		"tilføj|opret|legg til|skapa|lisää|uusi|luo|přidat|vytvořit|új|hozzáad*|adaugă|ekle|yeni|oluştur|tambah*|buat|thêm|tạo|προσθήκη|νέ*|додати|створити|добави|إضافة|أضف|הוסף|הוספ*|जोड़ें|เพิ่ม|新增|登録|등록|afegeix|pridėti|nauj*|pievienot|lisa|uus|pridať|افزودن|创建|新しい|새")
	Edit = list("edit|rename|change|modify|bearbeiten|ändern|umbenennen|modifier|éditer|renommer|editar|modificar|modifica|bewerk*|wijzig*|edytuj|redigera|ändra|muokkaa|изменить|редактировать|編集|编辑|修改|수정|✎|✏|" +
		"rediger|upravit|szerkeszt*|editează|modifică|düzenle|ubah|sunting|sửa|επεξεργασία|редагувати|змінити|переименовать|править|редактирай|تعديل|تحرير|ערוך|עריכ*|संपादित*|แก้ไข|編輯|편집|rinomina|renomear|hernoem*|zmień|edita|redaguoti|rediģēt|muuda|uredi|izmeni|upraviť|ویرایش|перейменувати|重命名|名前を変更")
	Settings = list("settings|options|manage|actions|more|einstellungen|optionen|aktionen|paramètres|ajustes|configuración|opciones|acciones|configurações|impostazioni|instellingen|ustawienia|настройки|設定|设置|⋯|…|⋮")
	// Preferences heads a page of settings.
	Preferences = list("settings|preferences|options|configuration|einstellungen|paramètres|réglages|préférences|ajustes|configuración|preferencias|configurações|preferências|definições|impostazioni|preferenz*|instellingen|voorkeuren|ustawienia|nastavení|nastavenia|inställningar|indstillinger|innstillinger|asetukset|beállítások|setări|ayarlar|pengaturan|cài đặt|ρυθμίσεις|настройки|налаштування|الإعدادات|הגדרות|การตั้งค่า|設定|设置|설정")
	// Clears deletes what an item holds, and may leave the item.
	Clears = list("purge|truncate|erase|revoke|withdraw|effacer|retirer")
	Delete = list("delete|remove|erase|destroy|drop|purge|trash|truncate|withdraw|revoke|löschen|entfernen|supprimer|retirer|effacer|eliminar|borrar|quitar|excluir|remover|apagar|elimina|rimuovi|verwijder*|usuń|ta bort|radera|poista|удалить|削除|删除|삭제|🗑|" +
		"slet|slett|fjern|smazat|odstranit|törlés|șterge|sil|kaldır|hapus|xóa|xoá|διαγραφή|видалити|изтрий|حذف|מחק|מחיק*|हटाएं|हटाएँ|ลบ|刪除|esborra|suprimeix|ištrinti|šalinti|pašalinti|dzēst|kustuta|obriši|izbriši|ukloni|zmazať|odstrániť|eltávolítás|移除")
	Empty   = list("empty|clear all|clear history|reset all|alles löschen|vider|vaciar|esvaziar|svuota")
	Confirm = list("yes|ok|confirm|sure|ja|bestätigen|oui|confirmer|valider|sí|sim|confirmar|aceptar|conferma|bevestig*|tak|да|はい|确定|확인|" +
		"bekræft|bekreft|bekräfta|kyllä|ano|igen|evet|onayla|ναι|так|نعم|כן|確定|確認|potvrdit|potwierdź|подтвердить|підтвердити|megerősít*|taip|jah|xác nhận|đồng ý|ตกลง|예|是")
	Search = list("search*|filter*|find|query|q|keyword*|such*|recherch*|cherch*|filtr*|busca*|búsqueda|pesquis*|procur*|cerca|zoek*|szukaj|sök*|haku|поиск|найти|検索|絞り込|搜索|검색|" +
		"søg*|søk*|hae|hled*|keres*|szűr*|caută|ara|arama|cari|tìm*|αναζήτηση|пошук|фильтр*|фільтр*|търсене|بحث|חיפוש|खोज*|ค้นหา|搜尋|筛选|paieška|ieškoti|meklē*|otsi*|traži|pretra*|hľada*|iskanje|جستجو|etsi")
	Sort = list("sort*|order*|tri|trier|orden*|ordina*|сортир*|並び|排序|" +
		"seřadit|řazení|rendez*|sırala*|urut*|sắp xếp|järjest*|ταξινόμηση|сорту*|ترتيب|מיון|정렬")
	Refresh = list("refresh|reload|retry|try again|sync|recalculate|check again|check now|check for|aktualisieren|neu laden|actualiser|recargar|actualizar|atualizar|обновить|更新|刷新|↻|⟳")
	Reset   = list("revert|reset|clear|zurücksetzen|leeren|réinitialiser|restablecer|limpiar|limpar|azzera|wissen|wyczyść|rensa|сбросить|очистить|クリア|リセット|重置|" +
		"nulstil|nullstill|återställ|tyhjennä|vymazat|temizle|sıfırla|καθαρισμός|скинути|清除|초기화|очистити|resetuj|neteja|išvalyti|xóa bộ lọc|清空")
	// Hide has verbs only, since "hidden" may name what a switch shows. Negation turns one round.
	Hide     = list("hide|exclude|ausblenden|verbergen|verstecken|masquer|cacher|ocultar|esconder|nascondi|verberg|ukryj|dölj|skjul|piilota|skrýt|elrejtése|elrejt|ascunde|gizle|sembunyikan|απόκρυψη|скрыть|скрывать|приховати|隠す|숨기기")
	Negation = list("not|don't|don’t|never|no|nicht|nie|pas|não|non|niet|inte|ikke|älä|ne|nu|jangan|не")
	// Bin is where deleted items wait, and Restore brings one back from there or from an Archive.
	Bin     = list("trash*|bin|recycle*|deleted|papierkorb|gelöscht*|corbeille|papelera|lixeira|cestino|prullenbak|kosz|papperskorg*|papirkurv*|roskakori*|koš|kuka|çöp|корзин*|кошик|ゴミ箱|回收站|휴지통")
	Archive = list("archiv*|archief*|archiw*|arkiv*|arkisto*|arquiv*|arhiv*|arşiv*|arsip*|архив*|архів*|アーカイブ|归档|보관*")
	Restore = list("restore|unarchive|recover|put back|wiederherstellen|restaurer|désarchiver|restaurar|desarchivar|desarquivar|ripristina|herstel*|przywróć|återställ|gendan|gjenopprett|palauta|obnovit|visszaállít*|geri yükle|pulihkan|восстановить|відновити|復元|恢复|복원")
	// Plus and Minus step a number.
	Plus    = list("+|＋|increase|increment|plus|erhöhen|augmenter|aumentar|aumenta|verhogen|zwiększ|öka|увеличить|増やす|增加")
	Minus   = list("-|−|–|－|decrease|decrement|minus|verringern|diminuer|disminuir|diminuir|diminuisci|verlagen|zmniejsz|minska|уменьшить|減らす|减少")
	Undo    = list("undo|rückgängig|deshacer|desfazer|ongedaan*|cofnij|ångra|fortryd|angre|kumoa|geri al|вернуть|元に戻す|撤销|실행 취소")
	Select  = list("select*|checked|marked|ausgewählt*|auswähl*|markiert*|sélection*|selecci*|seleci*|selezion*|geselecteerd|zaznacz*|valda|выбра*|選択|已选|选择|선택")
	Ticked  = list("completed|done|selected|checked|finished|erledigte|ausgewählte|terminé*|sélection*|completad*|seleccionad*")
	Resting = list("undo|redo|pause|stop|mute|start|resume|lap|top|back to top|to top|scroll to top|today|home|all|none|any|default|-|−|–|+|rückgängig|heute|alle|tous|tout|aujourd'hui|todos|todas|hoy|deshacer|tutti|все|すべて|全部|" +
		"toutes|tutte|alla|kaikki|wszystkie|vše|všechny|összes|toate|tümü|hepsi|semua|tất cả|όλα|όλες|усі|всі|الكل|הכל|전체")
	SignOut = list("sign out|signout|log out|logout|log off|abmelden|ausloggen|déconn*|cerrar sesión|salir|sair|esci|uitloggen|afmelden|wyloguj*|logga ut|выйти|выход|ログアウト|退出|로그아웃|" +
		"log ud|logg ut|kirjaudu ulos|odhlásit*|kijelentkezés|çıkış*|keluar|đăng xuất|αποσύνδεση|вийти|تسجيل الخروج|登出")
	Account  = list("password|passwd|two-factor|2fa|delete account|delete your account|delete my account|deactivate|close account|shut down|shutdown|restart|passwort|mot de passe|contraseña|senha|wachtwoord|hasło|пароль|パスワード|密码")
	Language = list("language|languages|lang|locale|sprache|sprachen|langue|langues|idioma|idiomas|lingua|taal|język|язык|言語|语言|english|deutsch|français|español|italiano|português|nederlands|русский|日本語|中文")
)

// What pages say.
var (
	Complaint = list("error*|fail*|could not|couldn't|cannot|can't|unable|wrong|invalid|required|must|missing|sorry|oops|try again|problem|denied|unavailable|offline|incorrect|already|taken|too long|too short|too many|not|isn't|doesn't|don't|didn't|please|at least|only|" +
		"fehl*|nicht|kein*|leider|bitte|bereits|ungültig*|muss|pas|erreur|impossible|veuillez|obligatoire*|déjà|doit|échec|échou*|no se|obligatori*|debe|ya existe|não|erro*|obrigatóri*|niet|fout*|verplicht|non|obbligatori*|błąd|nie|ошибка|не|エラー|できません|ください|必須|错误|失败|不能|" +
		"fel|fejl|feil|ikke|inte|virhe|chyba|nelze|hiba|eroare|hata*|zorunlu|gagal|tidak|wajib|lỗi|không|σφάλμα|δεν|помилка|خطأ|שגיאה|오류|실패")
	Praise = list("saved|success*|sent|added|updated|created|deleted|removed|done|thanks|thank you|submitted|subscribed|complete*|confirmed|archived|received|booked|placed|published|posted|applied|changed|invited|uploaded|" +
		"dank*|erfolgreich|gespeichert|gesendet|hinzugefügt|gelöscht|angelegt|merci|enregistré*|envoyé*|ajouté*|supprimé*|succès|gracias|guardad*|enviad*|éxito|obrigad*|salv*|sucesso|grazie|bedankt|opgeslagen|zapisano|sparat*|сохранен*|успешно|しました|成功|✓|✔|" +
		"gemt|lagret|tallennettu|uloženo|mentve|kaydedildi|başarı*|berhasil|tersimpan|đã lưu|αποθηκεύτηκ*|збережен*|تم|저장되었*|已保存")
	// Deferral says that a change takes effect later, or elsewhere.
	Deferral = list("pending|approve|approves|approval|be approved|once approved|review*|verify|verification|unverified|confirm|confirmation|unconfirmed|moderat*|queued|draft*|later|soon|shortly|will|restart|locally|freigabe|freigegeben|prüf*|entwurf|bestätigen|bestätigung*|validation|approbation|attente|brouillon|revis*|aprob*|pendiente|borrador|下書き|承認|invit*")
	Busy     = list("loading|saving|sending|working|submitting|processing|searching|please wait|lädt|laden|wird geladen|chargement|cargando|carregando|caricamento|ładowanie|загрузка|読み込み中|加载中|" +
		"laddar|indlæser|laster|ladataan|načítání|yükleniyor|memuat|đang tải|φόρτωση|завантаження|불러오는 중|로딩")
	NotFound = list("404|not found|nicht gefunden|introuvable|no encontrada|não encontrada")
	// Prose is what a sentence about "undefined" or "NaN" has, and a value gone wrong lacks.
	Prose = list("means|returns|prints|shows|says|why|about|when|if|fix|handle|behaviour|behavior|variable|value|values|use|type|write|insert|enter|placeholder*|example|e.g|such as|template*|syntax|like|html|entit*|escap*")
	// Linking verbs are in "the result is undefined", and also in "your total is NaN".
	Linking = list("is|are|was|were|be|been|left|remains")
	// Spent names a field that a form uses up, Once a box that holds for one sending, and OneTime one that it rightly never shows again.
	Spent   = list("message|comment|reply|reason|summary|change|add|new|invite|confirm*|repeat|current|kommentar|grund|commentaire|motif|comentario|motivo")
	Once    = list("send|notify|minor|initiali*")
	OneTime = list("cvc|cvv|captcha|otp|pin|token|secret|key|card number|one-time-code|cc-*|verification code|iban")
	// Nothing stands in a cell for no value.
	Nothing = list("none|null|nil|empty|n/a|na|unknown|not set|unassigned|never|no|keine|keiner|aucun|aucune|ninguno|ninguna|nenhum|nessuno|geen|brak|нет|なし|无")
	// Logged names a column that records who has changed a row, or when, and Vetted a state that a change may rightly end.
	Logged = list("updated|modified|edited|changed|last|by|editor|version|revision|rev|geändert|bearbeitet|aktualisiert|modifi*|actualiza*|atualiza*|измен*|обновл*|更新")
	Vetted = list("approved|verified|reviewed|signed|published|synced|new|unread|freigegeben|geprüft|neu|validé*|approuvé*|aprobad*|aprovad*")
	// Seen is in the name of a mark that opening its page may set again.
	Seen = list("read|unread|seen|unseen|viewed|gelesen|ungelesen|lu|lue|leíd*|lid*|letto|gelezen|ongelezen|przeczytan*|nieprzeczytan*|läst|oläst|прочитан*|непрочитан*|既読|未読|已读|未读|읽음|읽지")
	// Found is in a count of the rows that a filter has left, and Absence in what a list says when it has none.
	Found   = list("result*|found|match*|showing|hits|treffer|ergebnis*|gefunden|résultat*|trouvé*|resultado*|encontrad*|risultat*|trovat*|resulta*|gevonden|wynik*|träff*|tulos*|výsledk*|найден*|результат*|該当|结果")
	Absence = list("no|nothing|empty|kein*|nichts|leer|aucun*|rien|vide|ningun*|ningún|nada|vacía|vacío|nenhum*|nessun*|geen|brak|inga|ingen|ei|žádn*|нет|ничего|пусто|ありません|没有|暂无|없습니다")
	// Exclusive is in the label of a bound that does not itself count.
	Exclusive = list("before|after|exclusive|check-out|checkout|departure|vor|nach|avant|après|antes|después|depois|prima|dopo")
	// Price and Title name what a list is sorted by, and Rising and Falling the end at which it begins.
	Price   = list("price*|cost*|amount|cheap*|expensive|preis*|betrag|prix|montant|precio|importe|preço|prezzo|prijs|cena|pris|hinta|цен*|価格")
	Title   = list("name|title|alphabetical|sort by name|titel|nom|titre|nombre|título|nome|titolo|naam|nazwa|namn|navn|nimi")
	Rising  = list("low*|cheap*|asc*|least|aufsteigend|niedrig*|günstig*|croissant|menor|crescente|oplopend|laag|rosnąco|stigande|stigende|возраст*|安い|↑")
	Falling = list("high*|expensive|desc*|absteigend|hoch|höchst*|décroissant|mayor|maior|decrescente|aflopend|hoog|malejąco|fallande|faldende|убыван*|高い|↓")
	// Relative is an option that moves an item, and is not kept as its value.
	Relative = list("before|after|above|below|vor|nach|avant|après|antes|después|depois|prima|dopo|перед|после")
	// Copy makes a second item of one.
	Copy = list("duplicate|clone|copy|dupli*|kopie*|klon*|copier|copiar|copia|clonar|kopiuj|копировать|дублировать|複製|复制|복제")
	// Trial begins the name of a button that sends a form without saving it.
	Trial = list("preview*|test|try|validate|calculate|vorschau|aperçu|vista previa")
	// Automatic is in the placeholder of a field that the app fills.
	Automatic = list("leave empty|leave blank|auto generate*|auto-generate*|autogenerate*|automatic*|leer lassen|laisser vide")
	// Telemetry is in the addresses of requests that serve no user.
	Telemetry = list("analytic*|telemetry|metrics|beacon|gtag|tagmanager|plausible|sentry|matomo|track|tracking|collect|rum|ping|heartbeat|keepalive|keep-alive|pageview*|impression*|pixel")
	// Notice names the parts of a query that only carry a message to the next page.
	Notice = list("msg|message|flash|notice|saved|success|deleted|updated|created|ok")
	// Passing names the parts of a query that change no view's kind.
	Passing = list("sort*|order*|dir*|o|q|search*|filter*|query|next|redirect*|return*|from|ref|msg|message|flash|notice|saved|lang*|*token|sectok|csrf*|rev*|_*")
)

// In reports whether text has one of the words.
func (l List) In(text string) bool {
	text = plain(text)
	return slices.ContainsFunc(l, func(word string) bool { return index(text, word) >= 0 })
}

// Begins reports whether text begins with one of the words, or is one of the signs. A short label in a language that puts its verb last may end with it.
func (l List) Begins(text string) bool {
	text = plain(text)
	bare := strings.TrimLeftFunc(text, isNoLetter)
	return slices.ContainsFunc(l, func(word string) bool { return text == word || index(bare, word) == 0 || endsWithVerb(bare, word) })
}

// endsWithVerb knows the infinitives of German and Dutch by their ending, and Japanese and Korean by their scripts.
func endsWithVerb(text, word string) bool {
	const mostWords, longest, shortest = 3, 16, 6
	if !strings.HasSuffix(text, word) {
		return false
	}
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Hangul) }) {
		return utf8.RuneCountInString(word) > 1 && utf8.RuneCountInString(text) <= longest
	}
	return len(word) >= shortest && strings.HasSuffix(word, "en") && strings.HasSuffix(text, " "+word) && len(strings.Fields(text)) <= mostWords
}

// Before returns 1 if the first word of either list in a text is one of l, -1 if it is one of other, and 0 if there is none.
func (l List) Before(other List, text string) int {
	text = plain(text)
	first := func(words List) int {
		at := len(text)
		for _, word := range words {
			if i := index(text, word); i >= 0 {
				at = min(at, i)
			}
		}
		return at
	}
	return cmp.Compare(first(other), first(l))
}

// Is reports whether text is one of the words, whatever signs stand around it.
func (l List) Is(text string) bool {
	text = plain(text)
	return slices.Contains(l, text) || slices.Contains(l, strings.TrimFunc(text, isNoLetter))
}

// plain also closes the gap that a button puts between two Chinese characters.
func plain(text string) string {
	text = strings.ToLower(strings.TrimSpace(strings.ReplaceAll(text, "’", "'")))
	if first, second, _ := strings.Cut(text, " "); isOneHan(first) && isOneHan(second) {
		return first + second
	}
	return text
}

func isOneHan(text string) bool {
	r, size := utf8.DecodeRuneInString(text)
	return size == len(text) && unicode.Is(unicode.Han, r)
}

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) }

// spaced is true of the letters of scripts that part their words.
func spaced(r rune) bool { return unicode.IsLetter(r) && r < 0x2E80 }

// index finds a whole word in text.
func index(text, word string) int {
	word, openEnd := strings.CutSuffix(word, "*")
	word, openStart := strings.CutPrefix(word, "*")
	first, _ := utf8.DecodeRuneInString(word)
	for from := 0; ; {
		i := strings.Index(text[from:], word)
		if i < 0 {
			return -1
		}
		i += from
		before, _ := utf8.DecodeLastRuneInString(text[:i])
		after, _ := utf8.DecodeRuneInString(text[i+len(word):])
		if !spaced(first) || (openStart || !spaced(before)) && (openEnd || !spaced(after)) {
			return i
		}
		from = i + 1
	}
}
