"""Whether a campaign that a GM has edited can be played on."""

from engine.events import EVERYONE, Audience
from engine.ruleset import RuleError
from games.fading_suns.post import same_name
from games.fading_suns.seats import check_players
from games.fading_suns.state import Campaign, Character, circle
from games.fading_suns.tables import LIMITS


def validate(campaign: Campaign) -> None:
    check_players(campaign.players)
    prices = campaign.prices
    if len(prices.per_level) != 3 or min(prices.budget, *prices.per_level.values()) < 0:
        raise RuleError("The prices need a budget, and a cost for characteristic, skill and power, none below 0.")
    if min([campaign.scene, *campaign.rolls.values()]) < 0:
        raise RuleError("The scene and the counts of rolls cannot be below 0.")
    for place, character in enumerate(campaign.characters):
        earlier = campaign.characters[:place]
        if not character.name.strip() or same_name(character.name, (one.name for one in earlier)):
            raise RuleError(f'The name "{character.name}" is blank or used twice. Give each character its own.')
        if character.player and any(one.player == character.player for one in earlier):
            raise RuleError(f"{character.player} has two characters. Set the player of one to null.")
        _check_audiences(campaign, character)
        _check_sheet(character)


def _check_audiences(campaign: Campaign, character: Character) -> None:
    name = character.name
    if character.player is not None and character.player not in campaign.players:
        raise RuleError(f"{name} is played by {character.player}, who has no seat. Name a seat, or null.")
    if (character.player and not character.open) or (character.open and character.known_to != EVERYONE):
        raise RuleError(f'{name} must be open if it is a player\'s, and known to ["*"] if it is open.')
    audiences: list[Audience] = [character.known_to]
    audiences += [call.to for call in character.calls] + [aid.to for aid in character.aids]
    for audience in audiences:
        if audience not in (EVERYONE, circle(*(seat for seat in audience if seat in campaign.players))):
            raise RuleError(f'An audience of {name} is wrong. Write ["*"], or Narrator and then players in order.')


def _check_sheet(character: Character) -> None:
    sheet = character.sheet
    levels = [sheet.armour, sheet.shield, *(trait.level for trait in sheet.traits.values())]
    if not all(0 <= level <= LIMITS.level for level in levels):
        raise RuleError(f"The traits, armour and shield of {character.name} must be from 0 to {LIMITS.level}.")
    if not all(1 <= dice <= LIMITS.damage_dice for dice in sheet.weapons.values()):
        raise RuleError(f"Each weapon of {character.name} must have from 1 to {LIMITS.damage_dice} dice.")
    if sheet.wounds < 0 or (sheet.vitality is not None and sheet.vitality < 1):
        raise RuleError(f"{character.name} needs wounds of 0 or more, and a vitality of 1 or more, or null.")
