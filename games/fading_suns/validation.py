"""Whether a campaign that a GM has edited can be played on."""

from engine.events import EVERYONE, Audience
from engine.validation import require
from games.fading_suns.house_rules import checked_tables
from games.fading_suns.post import same_name
from games.fading_suns.seats import check_players
from games.fading_suns.state import Campaign, Character, circle
from games.fading_suns.tables import Limits


def validate(campaign: Campaign) -> None:
    limits = checked_tables(campaign.house_rules).limits
    check_players(campaign.players, limits)
    prices = campaign.prices
    priced = len(prices.per_level) == 3 and min(prices.budget, *prices.per_level.values()) >= 0
    require(priced, "The prices need a budget, and a cost for characteristic, skill and power, none below 0.")
    counts = [campaign.scene, campaign.round, *campaign.rolls.values()]
    require(min(counts) >= 0, "The scene, the round and the counts of rolls cannot be below 0.")
    for place, character in enumerate(campaign.characters):
        earlier = campaign.characters[:place]
        distinct = character.name.strip() and not same_name(character.name, (one.name for one in earlier))
        require(distinct, f'The name "{character.name}" is blank or used twice. Give each character its own.')
        second = character.player and any(one.player == character.player for one in earlier)
        require(not second, f"{character.player} has two characters. Set the player of one to null.")
        _check_audiences(campaign, character)
        _check_sheet(character, limits)
        in_combat = character.fighting or character.acted
        require(
            campaign.round or not in_combat, f"{character.name} is fighting or has acted, so the round cannot be 0."
        )


def _check_audiences(campaign: Campaign, character: Character) -> None:
    name = character.name
    seated = character.player is None or character.player in campaign.players
    require(seated, f"{name} is played by {character.player}, who has no seat. Name a seat, or null.")
    openly = character.known_to == EVERYONE if character.open else not character.player
    require(openly, f'{name} must be open if it is a player\'s, and known to ["*"] if it is open.')
    audiences: list[Audience] = [character.known_to, *character.acted]
    audiences += [call.to for call in character.calls] + [aid.to for aid in character.aids]
    for audience in audiences:
        proper = audience in (EVERYONE, circle(*(seat for seat in audience if seat in campaign.players)))
        require(proper, f'An audience of {name} is wrong. Write ["*"], or Narrator and then players in order.')


def _check_sheet(character: Character, limits: Limits) -> None:
    sheet = character.sheet
    levels = [sheet.armour, sheet.shield, *(trait.level for trait in sheet.traits.values())]
    require(
        all(0 <= level <= limits.level for level in levels),
        f"The traits, armour and shield of {character.name} must be from 0 to {limits.level}.",
    )
    require(
        all(1 <= dice <= limits.damage_dice for dice in sheet.weapons.values()),
        f"Each weapon of {character.name} must have from 1 to {limits.damage_dice} dice.",
    )
    sound = sheet.wounds >= 0 and (sheet.vitality is None or sheet.vitality >= 1)
    require(sound, f"{character.name} needs wounds of 0 or more, and a vitality of 1 or more, or null.")
