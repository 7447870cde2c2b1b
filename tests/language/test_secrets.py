"""Finding secrets. In each example, what lies between « and » must go, and all else must stay."""

import json
import re

import pytest

from nucleate.language.secrets import mask, mask_json, named
from nucleate.language.secrets.requests import requested_kind

# Put together here, so that no scanner of repositories takes them for real.
BODY = "4eC39HqLyjWDarjtT1zdp7dc"
PRIVATE_KEY = "-----BEGIN RSA PRIVATE" + " KEY-----\nMIIEow\nabc\n-----END RSA PRIVATE KEY-----"

SECRETS = f"""
my bank password is «hunter2»
My bank password is «Tr0ub4dor&3», don't tell anyone.
the wifi password is «sunshine».
PASSWORD: «Swordfish»
password for the router is «admin» and the login page is slow
my password for gmail.com was «blue-Otter-42» until May
the password I use for the bank is «marmalade»
pw «Kestrel99»
passcode «4821»
My password, by the way, is «Marmalade»
my password is «$uperman»
wifi pass: «otterpond»
my password's «Zebra!Crossing»
the password is "«open the pod bay doors»" by the way
my password is «correct horse battery staple»
the passphrase is «the quick brown fox jumps», keep it safe
my password is «Blue42 Tiger Lamp»
seed phrase: «witch collapse practice feed shame open despair creek road again ice least»
I changed my Netflix password to «pineapple» yesterday
remind me to change the password to «Xk9#mPq2» tomorrow
the password didn't work, try «Maple2024»
«Maple2024» is my email password
use «h0rseSh0e» as the password
login: ada / «Kestrel99»
user: ada password: «p@ss.word»
Password:\u00a0«kumquat7»
mein Passwort ist «Sonnenblume»
mi contraseña es «girasol77»
le mot de passe du wifi est «tournesol»
a senha é «abacaxi»
мой пароль: «ромашка»
我的密码是«abc12345»请记住
İİİ my password is «hunter2» ok
my PIN is «4821»
pin «4821» for the blue card
the pin for my debit card is «0 4 8 2»
cvv: «123»
your verification code is «482 913»
the door code is «1947»
my card is «4111 1111 1111 1111», thanks
pay with «5555-5555-5555-4444» 12
amex «3782 822463 10005»
«4111111111111111» 12/27 «123»
«41 11 11 11 11 11 11 11»
«4242.4242.4242.4242»
card number: «1234 5678 9012 3456»
use «sk_{"live"}_{BODY}» for billing
«sk-{"proj"}-abcdefghijklmnopqrstuvwx»
«ghp_{BODY}»
«AKIA{"IOSFODNN7EXAMPLE"}»
«eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl»
here you go «wJalrXUtnFEMI/K7MDENG/bPxRfiCYzq8XAmPLeK3y»
my API key is «9f86d081884c7d659a2feaa0c55ad015»
the token for staging: «abcd1234efgh»
export DB_PASSWORD=«letmein» && run
PGPASSWORD=«letmein» psql
STRIPE_KEY="«some words»"
{{"password":"«letmein»","user":"ada"}}
client_secret: «abcdefgh»
postgres://ada:«s3cr@t»@db.example.org/app
https://example.org/feed?user=1&access_token=«abcdef123»&page=2
Authorization: Bearer «abcdefghij»
curl -u ada:«letmein» example.org
mysql -u root -p«letmein» shop
change my password from «Autumn2023» to «Winter2024» on Friday
new password: «Zx9!kkw2» (the old one was «Summer2023»)
my passwords are «Alpha123x» and «Beta456y»
backup codes: «1234 5678», «8765 4321» and «2468 1357»
the PIN is «4821», 100 a day at most
Wifi password «bluebirdhouse»
wifi: CasaVerde / «limoncello2019»
the password is all lowercase, «greenteapot»
use the password «marigold» to open the pdf
log in with bob@example.com / «Pelican77!»
**Password:** «Nimbus2000»
| password | «Nimbus2000» |
<password>«Nimbus2000»</password>
Your Uber code is «4417». Never share it.
az login -u kim -p «Walnut12»
the code to get in is «8842#»
bike lock combo is «3917»
G-«482913» is your Google verification code.
dbPass: "«letmein9»"
Cookie: sessionid=«8f14e45fceea167a; theme=dark»
ALTER USER app WITH PASSWORD '«letmein»';
echo '«letmein»' | sudo -S apt update
net user bob «P@ssw0rd1» /add
requests.get(url, auth=("bob", "«letmein»"))
""".strip().split("\n")

ORDINARY = """
I need to reset my password tomorrow
remind me to change my password at 5pm
I need to change my password to something stronger
my password is too short
the password is wrong
my password was stolen last week
the wifi password is on the fridge
the password is the same as before
my password is expiring on Friday
a strong password is essential
changing the password is straightforward
my password manager is Bitwarden
I forgot my password: what do I do?
what is the password?
password reset on 2025-06-09
the key is under the mat
the key is consistency
the secret is butter
my secret: patience
boarding pass is in the bag, seat 14C
I pass 3 shops on the way
pin the note to the board
the card is due on the 15th
call +44 20 7946 0958 or 4915 1234 5678
order 4111111111111111 has shipped
the number is 4111 1111 1111 1112
pi is about 3.4111111111111111
commit 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b
id 123e4567-e89b-12d3-a456-426614174000
see /usr/lib/x86_64-linux-gnu/libQt5Core.so.5 and src/main/java/AbstractSingletonProxyFactoryBean
https://docs.example.org/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms/edit?page=2
http://localhost:8080/@ada
max_tokens=1500, key=len, primary_key=True
password = os.environ["DB_PASSWORD"]
API_KEY=$API_KEY
the zip code is 90210
passwords are overrated
move my passwords to 1Password
the password hash is argon2id
ssh with password authentication is off
use the password manager
wifi password anyone
log in with Office365
the keyboard combo is Ctrl+Alt+F1
the primary key is user_id2
the key-value-store2 is slow
remind me to pass 2025-report to Tom
mein Passwort ist abgelaufen
""".strip().split("\n")


@pytest.mark.parametrize(
    "marked", [*SECRETS, f"this: «{PRIVATE_KEY}» is it", f"cut short «{PRIVATE_KEY[:40]}»"]
)
def test_a_secret_is_masked_and_nothing_else(marked):
    expected = re.sub("«[^»]*»", "***", marked)
    assert mask(re.sub("[«»]", "", marked)) == expected
    assert mask(expected) == expected


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_is_left_alone(text):
    assert mask(text) == text


def test_escapes_do_not_hide_a_secret_in_a_record():
    record = json.dumps({"text": 'hi\npin: 4821\nthe password is "open sesame"', "n": 1})
    assert json.loads(mask_json(record)) == {"text": 'hi\npin: ***\nthe password is "***"', "n": 1}


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("what's the wifi password?", "password"),
        ("Can you send me your PIN please", "pin"),
        ("password?", "password"),
        ("what is my card number", "card"),
        ("what's the password policy?", None),
        ("did you reset your password?", None),
    ],
)
def test_a_request_for_a_secret_is_distinguished_from_talk_of_one(text, kind):
    assert requested_kind(text) == kind


@pytest.mark.parametrize("unit", ["password is ", "pin: ", "token=", "key ", "password for a "])
def test_the_characters_read_grow_no_faster_than_the_text(unit, monkeypatch):
    read, pattern = [], named.VALUE

    class Counting:
        def match(self, *args):
            found = pattern.match(*args)
            read.append(len(found[0]) if found else 1)
            return found

    monkeypatch.setattr(named, "VALUE", Counting())
    mask(unit * 200)
    few = sum(read)
    mask(unit * 800)
    assert 0 < sum(read) - few <= 5 * few
