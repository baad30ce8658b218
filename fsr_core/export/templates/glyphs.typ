// Each character on its own, to learn which of them no font has.
#set text(font: ("Source Sans Pro", "Noto Sans CJK SC"))
#for character in json(bytes(sys.inputs.data)) { box(character) + " " }
