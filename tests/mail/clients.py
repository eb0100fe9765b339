"""The same three orders, as different mail clients and people send them.

Each function gets the reply's headers and the text and HTML of the mail that it answers.
"""

import re
import textwrap

from tests.support.world import BUILD, DAMPER, SERVICE, quoted

LONG = "LOSSES Psychic Veterans, Imperial Shock Troops, Kadesh Warrior Priests, Solar Templars, Amazonians, Miners"
ORDERS = [BUILD, LONG, DAMPER]
TYPED = "\n".join(ORDERS) + "\n"
DIVS = "".join(f"<div>{order}</div>" for order in ORDERS)
CLIENTS = []


def client(function):
    CLIENTS.append(function)
    return function


def wrap(text, width):
    return "\n".join(textwrap.fill(line, width, break_on_hyphens=False) for line in text.split("\n"))


def inner(html):
    return re.sub(r"(?s).*<body[^>]*>|</body>.*", "", html)


def plain(mail, text, **options):
    mail.set_content(text, **options)
    return mail


def rich(mail, html, text=None):
    if text is None:
        mail.set_content(html, subtype="html")
    else:
        plain(mail, text).add_alternative(html, subtype="html")
    return mail


def header_block(labels=("From", "Sent", "To", "Subject"), end="\n"):
    values = (f"pbem <{SERVICE}>", "2.11.2026 20:11", "Me", "[nova] Report 0")
    return "".join(f"{label}: {value}{end}" for label, value in zip(labels, values, strict=True))


@client
def gmail(mail, text, html):
    wrote = f"On Tue, Nov 3, 2026 at 9:02\u202fAM pbem <\n{SERVICE}> wrote:"
    markup = (
        f'<div dir="ltr">{DIVS}</div><div class="gmail_quote">{wrote}<br><blockquote>{inner(html)}</blockquote></div>'
    )
    return rich(mail, markup, f"{wrap(TYPED, 75)}\n{wrote}\n\n{quoted(text)}")


@client
def gmail_android_with_no_blank_line(mail, text, html):
    return plain(mail, f'{TYPED}On Nov 3, 2026 9:02 AM, "pbem" <{SERVICE}> wrote:\n{quoted(text)}', cte="base64")


@client
def narrow_hard_wrap(mail, text, html):
    return plain(mail, wrap(TYPED, 40) + "\n" + quoted(text))


@client
def wrap_after_a_whole_name(mail, text, html):
    return plain(mail, TYPED.replace("Priests, ", "Priests\n, "))


@client
def quote_rewrapped_so_that_lines_lose_their_marks(mail, text, html):
    return plain(mail, TYPED + "\n" + wrap(quoted(text), 50))


@client
def outlook_html(mail, text, html):
    typed = "".join(f"<p class=MsoNormal>{order.replace(' ', chr(10), 2)}<o:p></o:p></p>" for order in ORDERS)
    head = "<head><style><!-- p {x:y} --></style><!--[if gte mso 9]><xml>CLEAR</xml><![endif]--></head>"
    return rich(mail, f"{head}{typed}<div><p>{header_block(end='<br>')}</p></div>{inner(html)}")


@client
def outlook_in_russian(mail, text, html):
    block = header_block(("От", "Отправлено", "Кому", "Тема"))
    return plain(mail, f"{TYPED}\n{'_' * 32}\n{block}\n{text}", charset="koi8-r")


@client
def outlook_with_our_first_lines_cut(mail, text, html):
    return plain(mail, f"{TYPED}\n{header_block()}\n{wrap(text[200:], 55)}")


@client
def outlook_typed_at_the_bottom(mail, text, html):
    return plain(mail, f"\n{header_block()}\n{text}\n{TYPED}")


@client
def outlook_turning_each_cell_into_a_line(mail, text, html):
    return plain(
        mail,
        f"{TYPED}\n{header_block()}\n" + re.sub(r"<[^>]+>", "\n", re.sub(r"</?(b|code|span)\b[^>]*>", "", inner(html))),
    )


@client
def zoho(mail, text, html):
    return plain(mail, f"{TYPED}\n---- On Tue, 03 Nov 2026 09:02:50 +0530 {SERVICE} wrote ----\n\n{text}")


@client
def yahoo(mail, text, html):
    return rich(
        mail, f'{DIVS}<div class="ydp1yahoo_quoted"><div>On Tuesday, pbem wrote:</div><div>{inner(html)}</div></div>'
    )


@client
def iphone_with_an_unescaped_address(mail, text, html):
    wrote = f"<div>On Nov 3, 2026, at 9:02 AM, pbem <{SERVICE}> wrote:</div>"
    return rich(mail, f'{DIVS}<div>Sent from my iPhone</div>{wrote}<blockquote type="cite">{inner(html)}</blockquote>')


@client
def japanese_in_seven_bits(mail, text, html):
    return plain(
        mail, f"よろしく\n{TYPED}\n2026年11月3日(火) 9:00 pbem <{SERVICE}>:\n{quoted(text)}", charset="iso-2022-jp"
    )


@client
def thunderbird_flowed_with_delsp(mail, text, html):
    flowed = TYPED.replace("Warrior", "War \nrior")
    return plain(
        mail, f"On 3/11/26 9:02, pbem wrote:\n{quoted(text)}{flowed}", params={"format": "flowed", "delsp": "yes"}
    )


@client
def between_the_quotes(mail, text, html):
    lines = text.split("\n")
    return plain(
        mail, f"{quoted(lines[2])}{BUILD}\n{quoted(lines[9])}\n{LONG}\n{quoted(lines[20])}{DAMPER}\n-- \nAnn\n"
    )


@client
def typed_into_the_quote(mail, text, html):
    return plain(mail, quoted(text.replace("-=- pbem: end", f"{TYPED}-=- pbem: end")))


@client
def html_list_with_an_order_struck_out(mail, text, html):
    items = "".join(f"<li>{order}</li>" for order in ORDERS)
    return rich(mail, f"<ol>{items}<li><s>ABANDON Lortran</s></li></ol><div style='display:none'>CLEAR</div>")


@client
def html_indented_and_preformatted(mail, text, html):
    return rich(mail, f'<blockquote style="margin:0 0 0 40px;border:none"><pre>{TYPED}</pre></blockquote>')


@client
def html_nested_very_deep(mail, text, html):
    return rich(mail, "<div><span>\n" * 5000 + DIVS)


@client
def html_with_an_absurd_character_reference(mail, text, html):
    return rich(mail, f"{DIVS}&#{'9' * 5000};")


@client
def banner_and_disclaimer(mail, text, html):
    banner = "CAUTION: This email originated from outside the organisation. Do not\nmove or open attachments.\n\n"
    small = "\nThis message is confidential. If it has reached you in error, you must\nstop.\n"
    return plain(mail, banner + TYPED + small)


@client
def chat_whose_wrapped_tail_is_a_command(mail, text, html):
    return plain(mail, f"{TYPED}\nI read the report twice and what happened at Mox is still not very\nclear.\nDraw?\n")


@client
def phone_typography(mail, text, html):
    lines = ["• Build one house\u00a0troop at “Lortran”.", f"2) {LONG.lower()}!", f"\u200e– *{DAMPER}* // to be safe"]
    return plain(mail, "\n".join(lines))


@client
def clearsigned(mail, text, html):
    armour = "-----BEGIN PGP SIGNATURE-----\n\niQEzBAEBCAAd\n-----END PGP SIGNATURE-----\n"
    return plain(mail, f"-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n- - {TYPED}{armour}")


@client
def signed_as_mime(mail, text, html):
    plain(mail, TYPED).add_attachment(b"CLEAR", "application", "pgp-signature", filename="signature.asc")
    mail.set_type("multipart/signed")
    return mail


@client
def split_around_a_photo(mail, text, html):
    plain(mail, BUILD).add_attachment(b"\xff\xd8", "image", "jpeg", disposition="inline", filename="me.jpg")
    mail.add_attachment(f"{LONG}\n{DAMPER}\n", disposition="inline")
    return mail


@client
def attached_from_notepad(mail, text, html):
    data = TYPED.replace("\n", "\r\n").encode("utf-16-le")
    plain(mail, "Attached.").add_attachment(data, "application", "octet-stream", filename="Züge.TXT")
    return mail


@client
def both_pasted_and_attached(mail, text, html):
    plain(mail, TYPED).add_attachment(TYPED, filename="orders.txt")
    return mail


@client
def with_another_mail_attached(mail, text, html):
    plain(mail, TYPED).add_attachment(plain(type(mail)(), "ABANDON Lortran\n"))
    return mail


@client
def windows_text_labelled_utf8(mail, text, html):
    plain(mail, TYPED.replace("Damper Field", "“Damper Field”"), charset="cp1252", cte="base64").set_param(
        "charset", "utf-8"
    )
    return mail


@client
def empty_html_beside_the_text(mail, text, html):
    return rich(mail, "<html><body></body></html>", TYPED)
