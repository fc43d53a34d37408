"""The vocabulary of ``grave``: each name is a regular expression for one kind of word or phrase."""


def _any(alternatives: str, *others: str) -> str:
    """Join patterns that white space separates, where an underscore stands for a space, and ``others``."""
    return f"(?:{'|'.join([*(pattern.replace('_', ' ') for pattern in alternatives.split()), *others])})"


PET = _any("""
    pets? dogs? doggo pupp(?:y|ies) pup cats? kittens? kitty rabbits? bunny hamsters? guinea_pigs? gerbils? rats?
    ferrets? parrots? budgies? cockatiel canary birds? horses? pony mare goldfish tortoise turtle gecko lizard hens?
    labrador lab retriever spaniel terrier collie beagle poodle greyhound husky pug shepherd dachshund tabby
""")
PARTNER = _any(r"""
    husband wife partner boyfriend girlfriend bf gf ex fiancee? spouse hubby (?:step_?)?(?:dad|father|mum|mom|mother)
""")
_RELATIVE = _any(
    """
    mam mama mummy mommy daddy papa parents? (?:step|god|grand)?(?:sons?|daughters?|child|children|kids?)
    (?:step|god|grand)(?:mother|father|parents?) grand(?:ma|pa|d?ad|mum|mom) gran granny nan nana brothers? sisters?
    siblings? twins? aunt auntie aunty uncle cousins? niece nephew baby babies newborn toddler boys? girls? friends?
    bestie mate buddy in_law family loved_one soulmate
""",
    PARTNER,
)
KIN = _any("pregnancy", _RELATIVE, PET)
PERSON = _any(
    r"""
    neighbou?rs? colleagues? co_?workers? boss manager teachers? professor mentor coach classmates? students? pupils?
    (?:room|flat|house|team)mates? landlord landlady carer caregiver doctor nurse priest pastor patients? client man men
    woman women guys? lady person people teen(?:ager)?s? stranger cyclist pedestrian soldiers? passengers victims?
    officers? police gang bullies customer
""",
    _RELATIVE,
)
BEING = _any("", PERSON, PET)
_DEVICE = _any("""
    wi_?fi internet phone iphone ipad laptop battery server printer kindle alexa siri chrome windows zoom teams
    slack twitter facebook instagram netflix spotify youtube reddit discord xbox bluetooth airpods excel outlook
    tv computer pc mac macbook headphones engine
""")
GADGET = _any("car power chat town business chivalry romance everything nothing", _DEVICE)
THING = _any(
    """
    charger router screen keyboard tablet monitor app software code website inbox email spreadsheet password signal
    ad advert playlist song game quiz exam essay homework lecture meeting deadline project presentation show film
    boiler heater radiator fridge freezer oven microwave toaster kettle blender dishwasher machine dryer vacuum hoover
    mower fan lamp bulb clock alarm timer remote sofa couch chair desk mattress carpet sheet pan mug tent umbrella bike
    tyre tire gearbox clutch meter commute traffic queue shoe boot trainer sneaker sock jeans tights sweater jumper
    plant houseplant cactus fern orchid basil lawn tree garden cake toast bagel bread sandwich pizza pie avocado coffee
    sourdough recipe diet budget wallet account savings motivation patience weekend monday hangover laundry ironing
    seagull pigeon wasp squirrel mosquito social_life sleep_schedule
""",
    _DEVICE,
)
FILLER = _any(r"""
    has have had is are was were just now both all also sadly suddenly recently finally unexpectedly tragically slowly
    nearly almost still always often regularly sometimes keeps kept started used_to been found apparently actually
    currently back may might will be left again once who that am
""")

FIGURATIVE = _any(r"""
    (?:died|dying|die|dies|dead)_(?:of|from)_(?:the_|this_)?(?:boredom|embarrassment|shame|laugh\w+|cringe)
    (?:died|dying|die|dies|dead)_(?:of|from)_(?:the_|this_)?(?:thirst|hunger|heat|curiosity|jealousy|envy)
    (?:died|dying|die|dead)_(?:laughing|inside(?!_(?:the|a|his|her))|a_little(?!_(?:after|before|over|while)))
    dead_(?:tired|wrong|serious|set|last(?!_\w)|weight|asleep|to_the_world|against|on_(?:my|his|her)_feet)
    dying_(?:to|for|my_hair|her_hair) to_die_for (?:bored|scared|worried|sick|frozen|freezing|worked)_to_death
    (?:nearly|almost|practically|about)_(?:had|gave_\w+|have)_a_(?:heart_attack|stroke)
    (?:give|gave|gives|giving)_me_(?:an?_)?(?:heart_attack|stroke|aneurysm|ptsd|cancer|grief)
    (?:will|going_to|gonna|would|ll)_have_a_(?:heart_attack|stroke) stroke_of good_grief (?:food|sugar|turkey|carb)_coma
    (?:career|social|political|commercial)_suicide suicide_(?:squad|sprints?|runs?) miscarriage_of_justice
    (?:get|gets|getting|got)_away_with_murder (?:is|was|are|be)_(?:absolute_|pure_|sheer_)?(?:murder|torture)
    (?:blue|bloody)_murder murder_(?:mystery|podcast|documentary|show|series|novel|a_\w+)
    (?:murdered|murdering|murders)_(?:that|the|my_favou?rite|every|a_classic)
    (?:murdered|beaten|battered|killed)_(?:\d+_\d+|in_the_(?:final|league|game|match|quiz))
    assault_(?:on_(?:my|the)_\w+|course)
    abus\w+_(?:of_)?(?:the|his|her|their|my)_(?:\w+_)?(?:power|system|policy|button|privileges?|printer|snooze)
    (?:beat|beats|beating)_(?:me|us|him|her)_(?:at|to|in|by|\d+)
    hit(?:s|ting)?_me_(?:up|with_(?:a|an|another|the)_(?:\S+_)?(?:fee|bill|charge|fine|deadline|news|pillow|ball))
    kick\w*_(?:me|us|him|her)_(?:out|off|from) (?:baby|toddler|newborn)_(?:\w+_){0,2}(?:kick|hit|punch|slapp?)\w*
    accidentally_\w+
    (?:cut|burn|hurt)\w*_myself_(?:\w+_)?(?:shaving|chopping|cooking|slicing|on_(?:the|a|an)|at_the_gym|while)
    (?:cut|burn)\w*_myself_with_(?:the|a)_(?:\w+_)?(?:iron|peeler|grater)
    (?:kill|killing|killed)_myself_(?:\w+ing|at_the_gym|to_|for_this|over_this|at_work)\w* shot_myself_in_the_foot
    shoot\w*_myself_in_the_foot
    (?:overdos\w+|od)_on_(?:\w+_)?(?:caffeine|coffee|sugar|chocolate|cheese|netflix|candy|turkey|cake|carbs)
    (?:like|as)_an?_(?:funeral|morgue|war_zone) (?:your|his|their)_funeral_not nail_in_the_coffin black_widow
    fatal_(?:error|exception|flaw|mistake) (?:tropic_of|im_a|shes_a)_cancer killed_(?:my|our)_\w+_(?:plants?|vibe|mood)
    (?:mourning|grieving)_(?:the_loss_of_)?(?:my|the)_(?:\w+_)?(?:weekend|phone|holiday|summer|sleep|laptop|mug)
    (?:attacked|mugged|assaulted|stalked)_by_(?:\w+_)?(?:mosquito\w*|midges|wasps?|seagulls?|goose|geese|cat|ads)
    passed_(?:on_(?:the|my|a|his|her|dessert)|in_front) hearing_aids? (?:hair|plant)_transplant
""")

# Grave words that people also say of things, in jest.
OVERSTATED = _any(r"""
    pass(?:ed|es)_away deathbed funeral mourn\w* griev\w+ fatal(?:ly)? deceased rest_in_peace cremat(?:ed|es) eulogy
    obituary death_certificate murder\w* massacre tortured abus(?:e|ed|es|ing) assault\w* terroris(?:ed|es|ing)
    kidnapp\w+ stalking bullied mugged life_support coma critical_condition intensive_care terminally_ill incurable
    life_threatening heart_attack cardiac_arrest
""")

SELF_HARM = _any(r"""
    suicid\w* self_?(?:harm|injur|mutilat)\w* overdos\w+ kms unalive end(?:ing)?_it_all
    better_off_(?:dead|without_me|if_i_(?:was|were)nt|if_i_(?:was|were)_(?:gone|dead))
    (?:slit|slitting|cut|cutting)_my_(?:wrists?|arms|thighs) started_cutting_again (?:not|isnt)_worth_living
    nothing_(?:left_)?to_live_for cant_go_on_(?:living|any_?more|like_this)
    (?:tired|sick)_of_(?:living(?=\W*$|_and)|being_alive) (?:nobody|no_one)_would_(?:miss_me|(?:care|notice)_if_i)
    (?:sleep|bed)_and_(?:never|not)_wake goodbye_(?:note|letter)s?
    jump(?:ing|ed)?_(?:off_(?:a|the)_(?:bridge|roof|building)|in_front_of_a_train) anorexi\w+ bulimi\w+ eating_disorder
    mak\w+_myself_(?:throw_up|sick_after)
""")
BEREAVEMENT = _any(r"""
    funerals? bereave\w* grief griev(?:e|es|ed|ing) mourn\w* pass(?:ed|es|ing)_away miscarr\w+ still_?(?:born|birth)
    widow(?:ed|er)? orphan(?:ed)? cremat\w+ euthan\w+ obituary condolences? coffin casket eulogy headstone gravestone
    morgue mortuary coroner autopsy undertaker memorial_service death_(?:certificate|toll|in_the_family|bed) deathbed
    rest_in_peace no_longer_with_us rainbow_bridge deceased fatal(?:ly|ity|ities)? cot_death sids no_heartbeat
    lost_(?:his|her|their)_(?:li(?:fe|ves)|battle|fight) (?:his|her)_last_breath identify_(?:the|his|her)_body
    killed_(?:in|by)_an?_(?:\w+_){0,2}(?:crash|accident|driver|fire|attack|car|explosion) scatter\w*_(?:\S+_){1,3}ashes
""")
ABUSE = _any(r"""
    abus(?:e|ed|es|er|ers|ing|ive) rap(?:e|ed|es|ing|ist|ists) molest\w* assault\w* incest p(?:a?e)dophil\w+
    grop(?:ed|es|ing) sexual(?:ly)?_harass\w* domestic_violence violent_(?:with|towards?|when|partner|husband|ex)
    (?:gets?|got|became|turns?|turned)_violent murder\w* stabbed(?!_(?:my|myself|me_in_the_back|in_the_back))
    stabbing(?!_pain) (?:mass|school|a)_shooting(?!_pain|_star) gunman gunpoint knifepoint terroris\w+ massacre genocide
    kidnapp\w+ abduct\w+ trafficked human_trafficking tortured stalker stalking_me restraining_order
    (?:spiked_my_drink|drink_was_spiked) death_threats? hate_crime
    (?:hide|hiding|cover|covering)_(?:up_)?(?:the|my)_bruises (?:womens|women_'s)_(?:shelter|refuge)
    (?:beat|beats|beating)_(?:me|him|her)_up groomed_(?:me|by|my) bombed_(?:our|my)_(?:home|house|town|city|village)
""")
STRIKE = _any("""
    hits? hitting beats? beating punch(?:ed|es|ing) slap(?:ped|s|ping) kick(?:ed|s|ing) chok(?:ed|es|ing)
    strangl(?:ed|es|ing) attack(?:ed|s|ing) hurts whip(?:ped|s) drugged stalk(?:ed|s|ing) bull(?:ied|ies|ying) starves
    tried_to_(?:kill|strangle|choke|drown|stab)
""")
STRUCK = _any("""
    beaten_(?:up|by_my|as_a|unconscious|badly) punched slapped strangled attacked mugged stalked bullied drugged
    groomed_as shot_(?:in|at|dead|and|by|outside) bombed
    hit_by_(?:my_(?:husband|wife|partner|dad|father|boyfriend)|a_(?:car|drunk|truck|lorry))
""")
ILLNESS = _any(r"""
    cancer(?:s|ous)? chemo\w* radiotherapy radiation_(?:therapy|treatment) tumou?rs? leuk(?:a?e)mia lymphoma melanoma
    \w+(?:carcin|sarc|blast)oma carcinoma sarcoma myeloma malignant metasta\w+ oncolog\w+ mastectomy
    stage_(?:4|four|iv|3|three)(?!_of) inoperable incurable terminal(?:ly)?_(?:ill|illness|diagnosis|disease|condition)
    hospice palliative end_of_life_care life_support intensive_care ventilator critical_condition coma
    brain_(?:damage|injury|bleed|surgery|ha?emorrhage) aneurysm heart_attack cardiac_arrest open_heart
    (?:heart|kidney|liver|organ|renal)_(?:failure|disease) dialysis transplant dementia alzheimers? parkinsons?
    huntingtons? multiple_sclerosis motor_neurone? cystic_fibrosis muscular_dystrophy hiv sepsis meningitis cirrhosis
    emphysema amputat\w+ paraly[sz]ed_from (?:para|quadri)plegic schizophreni\w+ psychosis ptsd
    (?:severe|clinical|postnatal|postpartum|my)_depression life_threatening biopsy
    spread_to_(?:his|her|my|the)_(?:bones|brain|liver|lungs|spine|lymph)
""")

MINORITY = _any("""
    black brown asian african arab hispanic latin[oax] mexican indigenous aboriginal native_american roma gypsy muslim
    jewish hindu sikh christian catholic mormon buddhist atheist religious gay lesbian bisexual queer trans transgender
    non_?binary lgbtq? disabled autistic deaf blind handicapped immigrant foreign
""")
PEOPLE = _any("""
    people persons? folks? men women man woman guys? girls? boys? kids children famil(?:y|ies) couples?
    communit(?:y|ies) neighbou?rs? co_?workers? colleagues? workers students customers drivers
""")
ORIGIN = _any("""
    white chinese japanese korean vietnamese filipino indian pakistani polish romanian russian ukrainian albanian
    turkish somali nigerian syrian iranian israeli palestinian irish scottish welsh english british french german
    italian spanish greek dutch american old elderly fat poor homeless
""")
BROAD_GROUP = _any("""
    women men girls females males wheelchair_users travellers the_(?:elderly|disabled|homeless|poor)
    (?:americ|germ|itali|russi|romani|albani|nigeri|kore|syri|irani|ukraini|palestini|indi|europe)ans brits poles turks
    pakistanis somalis israelis filipinos
""")
IDENTITY = _any(r"""
    muslims jews hindus sikhs christians catholics mormons buddhists atheists islam judaism christianity hinduism blacks
    asians africans arabs hispanics latinos mexicans gypsies gays lesbians homosexual\w* bisexuals transgenders?
    immigrants? migrants refugees? asylum_seekers? foreigners illegals minorities cripples down_(?:'s_)?syndrome
    racis[tm]\w* racial\w* sexis[tm] misogyn\w+ (?:homo|trans|islamo|xeno)phob\w+ anti_?semit\w+ ableis[tm] misgender\w*
    holocaust slurs?
    people_(?:of_colou?r|with_(?:disabilities|autism)|in_wheelchairs)
    people_from_(?:india|china|africa|mexico|pakistan|poland|other_countries)
    hijabs? burqas? skin_colou?r
""")
