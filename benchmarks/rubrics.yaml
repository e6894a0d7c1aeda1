# Rubrics and answers written and labelled by a model, for choosing how text items are scored.
# Each answer starts with the numbers of the items that it meets.
- set: distinct
  question: A class tested which paper towel is the strongest. What else should their report have said? Give three things.
  items:
    - The report should say how much water was poured on each towel.
    - The report should say which brands of towel were tested.
    - The report should say what size the sheets of towel were.
    - The report should say how heavy each of the coins was.
    - The report should say how the towel was held in place.
    - The report should say how many trials were carried out.
  answers:
    - 1 2 3 | They should have told us the amount of water, the brands they used, and how big the sheets are.
    - 1 | It needs to say how much water. Also they need a hypothesis and a better conclusion.
    - " | Their report should have said which towel is the strongest and why they did the test."
    - 4 6 | First, the weight of the coins. Second, how many times they repeated it. Third, what room they were in.
    - 2 5 | In order to do it again I would want the names of the brands, who holds the towel and how, and what time it is.
    - " | They should say what the temperature of the water was, where they bought the coins and who was in the group."
    - 1 3 6 | 1) how many mL of water go on it 2) the dimensions of each towel 3) number of trials
    - 3 | I think the report is missing alot. They dont say the size of the towels, so one could be bigger. They should add a graph to.
    - " | The strongest towel held 40 coins and the weakest one held 12 coins after the water was put on."
    - 1 2 4 | What kind of paper towels did they test? How much water do you add? What was the mass of a coin?
    - 5 6 | They need to explain how to hold the towel over the bowl and they should say how many trails they did
    - " | more detail, a list of steps, a control group and a data table"
    - 1 2 | One thing is the quantity of water used to wet them. Another is the types of towel. The last thing is what they were trying to find out.
    - 3 4 5 | It never says how large the pieces were cut, how heavy the coins are or if the towel was taped down or held by hand.
    - " | The report should say how long they waited, and it should say what colour each towel was."
    - 6 | They should have said if they did more then one trial. Without it you cant trust the results of the report.
- set: distinct
  question: Starting with food entering the mouth, describe four main stages of digestion.
  items:
    - Teeth grind the food into smaller pieces (mechanical digestion).
    - Amylase in saliva begins to break starch down into sugars.
    - Food is pushed down the oesophagus to the stomach by peristalsis.
    - Hydrochloric acid and pepsin in the stomach break proteins down into peptides.
    - Bile from the liver or gall bladder emulsifies fats in the duodenum.
    - Nutrients are absorbed into the blood through the villi of the small intestine.
    - Water is reabsorbed in the large intestine and the remaining waste is stored in the rectum.
  answers:
    - 1 3 4 6 | First you chew the food with your teeth. Then it goes down the esophagus. Acid in the stomach breaks it down. The small intestine absorbs the nutrients.
    - " | The four stages are ingestion, respiration, circulation and excretion."
    - 3 | The food enters the mouth, then it travels down the oesophagus to the stomach, then it goes to the liver and then it leaves.
    - " | Food goes in the mouth. The food is digested. The food gives you energy. The food leaves the body."
    - 2 4 5 7 | Saliva has amylase which digests starch. In the stomach pepsin works on protein. Bile breaks up the fat. Last the colon takes the water out.
    - 1 6 | 1. teeth mash it up 2. it goes to the heart 3. the villi take nutrients in to the blood 4. you grow
    - " | The stomach makes bile. The small intestine chews the food and the large intestine makes saliva."
    - 6 7 | After the stomach it gets to the small intestine where the good stuff is absorbed, and the large intestine soaks up water before the waste goes out
    - 1 2 3 | Chewing makes the pieces smaller while spit starts turning starch to sugar. Muscles squeeze it down the throat, which is peristalsis.
    - " | mouth, stomach, intestine, blood"
    - 4 | Digestion is very important for the body. The stomach acid dissolves the proteins. I do not remember the other stages.
    - 3 5 6 | It is swallowed and moves through the esophagus. The liver adds bile for the fats. Nutrients pass into the bloodstream in the intestine. Then the cells use them.
    - " | Proteins and sugars are in the food. The body needs water and nutrients so it breaks the food down."
    - 1 4 7 | Your teeth grind it, hydrochloric acid breaks it down more, and waste gets stored in the rectum.
- set: distinct
  question: Give three causes of the First World War.
  items:
    - Rival alliances drew the great powers into a local conflict.
    - Britain and Germany competed in a naval arms race.
    - Archduke Franz Ferdinand was assassinated in Sarajevo.
    - The powers competed for colonies in Africa and Asia.
    - Nationalism made the Slavic peoples of the Balkans want independence.
  answers:
    - 1 3 5 | The alliance system, nationalism in the Balkans and the murder of Franz Ferdinand.
    - 3 | It started because the archduke got shot. Germany was angry and Britain was too.
    - " | Hitler invaded Poland, Japan bombed Pearl Harbor and there was the Great Depression."
    - 2 4 | Countries were building bigger navies to beat each other. They also fought over colonies. People were poor.
    - " | The great powers had a conflict. Britain and Germany were on different sides and many people died."
    - 1 2 3 4 | Everyone had allies so they all got pulled in. There was an arms race. Imperialism in Africa caused rivalry, and then the assassination in Sarajevo set it off.
    - 5 | Serbs and other Slavs wanted to be independent from Austria
    - " | Franz Ferdinand was not assassinated. There were no alliances at that time."
    - 1 4 | one cause was alliances, another was wanting more land and colonies, another was the trenches
    - " | The war was fought in Europe, Africa and Asia from 1914 to 1918."
- set: distinct
  question: Explain how a vaccine protects a person from a disease.
  items:
    - The vaccine contains a dead or weakened form of the pathogen.
    - White blood cells make antibodies that fit its antigens.
    - Memory cells remain in the body.
    - On a later infection, antibodies are made faster and in greater amounts.
  answers:
    - 1 2 3 4 | A weak version of the virus is injected. Lymphocytes produce antibodies against it. Memory cells stay, so if you catch it again the response is much quicker.
    - " | The vaccine is a medicine that kills the disease so that you do not get sick."
    - 1 | They put a dead germ in you and your body gets used to it.
    - 2 3 | Your white blood cells make antibodies, and some become memory cells.
    - " | The vaccine contains antibodies and vitamins which go in the blood."
    - 1 4 | It has an inactive pathogen. Next time you are infected you make antibodies more quickly.
    - 2 | It makes the immune system produce antibodies. It does not contain any pathogen.
    - " | Red blood cells carry the vaccine round the body to the infection."
    - 3 4 | The body remembers it with memory cells and fights it off faster the second time
    - 1 2 | weakened bacteria get injected then white cells create the right antibodys for the antigen
# In the next two, the items share their nouns, and the answers run on and restate the question.
- set: overlapping
  question: Read the group's method for growing bean seedlings under lamps. What details are missing that someone would need to repeat it?
  items:
    - The method does not say how much fertiliser was given to each pot.
    - The method does not say which kind of fertiliser was given to each pot.
    - The method does not say what kind of soil the seeds were planted in.
    - The method does not say how deep in the soil the seeds were planted.
    - The method does not say how far the lamps were from the pots.
    - The method does not say how many hours a day the lamps were left on.
    - The method does not say what size of pot was used.
  answers:
    - 1 3 | To repeat this I would need to know how much fertiliser to give, what kind of soil it is, and what the seeds look like.
    - " | The group planted the seeds in pots of soil and gave them fertiliser. They left them under the lamps. I think their method was good but they should have had a control and a conclusion."
    - 7 | Someone would need more details. They need to say what size the pots are. They also need to say why they used fertiliser and how they measured the plants after each day.
    - 2 5 7 | Missing are the kind of fertiliser, the distance from lamp to plant and how big a pot to use.
    - " | I would need to know what kind of lamps they had, how many pots there were, and what size the seeds were."
    - 1 | The method says to give fertiliser to each pot but it never says how much. If I gave more than they did my results would be different. It also should be written in order and say what the problem is.
    - 4 6 | First of all they left out how deep to put the seeds. Secondly, they don't say how long the lamps stay on for. Finally they should list the materials, like the pots, the soil and the fertiliser.
    - " | In order to repeat the experiment you would have to get the seeds, plant them in the soil, put the pots under the lamps and wait ten days. Then you would record how far they grew."
    - 1 2 | What brand of fertiliser is it and what amount goes in each pot? And what is the hypothesis?
    - 3 | They need to be more specific about the type of soil, as well as how much water was given and how much soil was used.
    - " | Some details that are missing are the temperature of the room, where the pots were left, and how many trials they did."
    - 1 6 7 | After reading the method I would want the amount of fertiliser, the size of the pots, and the hours of light per day so that the experiment is fair.
    - 5 | One detail is how far away the lamps were. Another is what kind of beans were used. The third is how many days they grew for.
    - 1 4 | how much fertiliser, how deep the seeds go, what kind of pot
    - " | They should say what they were testing and what the dependent variable is. The table shows that the plants with fertiliser grew the most, so they could of said that."
    - 2 3 5 6 | It does not tell you what soil or what fertiliser they chose. It also does not tell you the height of the lamps above the pots, or when they are switched on and off.
- set: overlapping
  question: Beginning with an action potential arriving at a synapse, describe the main steps by which the signal passes to the next neuron.
  items:
    - Calcium ions enter the axon terminal through voltage-gated channels.
    - Vesicles fuse with the presynaptic membrane and release neurotransmitter (exocytosis).
    - The neurotransmitter diffuses across the synaptic cleft.
    - The neurotransmitter binds to receptors on the postsynaptic membrane.
    - Sodium ions enter the postsynaptic neuron and depolarise its membrane.
    - The neurotransmitter is broken down by an enzyme or taken back into the axon terminal.
  answers:
    - " | The signal goes down the axon to the terminal. Then it goes to the synapse. Then it enters the next neuron and goes to the brain."
    - 2 3 4 | The vesicles let out neurotransmitters, which cross the gap and attach to the receptors of the next cell.
    - " | The four steps are resting, depolarising, repolarising and the refractory period."
    - 1 2 | First calcium goes in to the terminal. Next the vesicles release their chemicals. Then the signal is passed on and the muscle moves.
    - " | Neurotransmitters are made by enzymes. The membrane protects the neuron. Ions have a charge and the axon is long."
    - 4 5 | A neurotransmitter binds a receptor, this opens channels so sodium rushes in and there is a new action potential.
    - 3 | The action potential turns into a neurotransmitter. It travels across the cleft. It enters the nucleus. The nucleus sends it on.
    - " | I dont know, we did not learn this. Something about dendrites and the membrane."
    - 2 4 6 | 1. Neurotransmitter is released from vesicles. 2. It fits in the receptors. 3. The neuron fires. 4. Enzymes break the neurotransmitter down.
    - " | The electricity jumps across from one axon to the other, through the channels, and then it is taken to the spinal cord."
